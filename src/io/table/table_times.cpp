#include "io/table/table_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "platform/text.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

/// The sorted ids, or empty if any repeats, since the ids then do not identify particles.
std::vector<std::int64_t> distinct_ids(std::vector<std::int64_t> ids) {
  std::ranges::sort(ids);
  if (std::ranges::adjacent_find(ids) != ids.end()) ids.clear();
  return ids;
}

/// How many times the rows repeat the same sequence of ids and masses.
std::size_t repeats_of_ids(const Particles& particles) {
  const auto& ids = particles.id;
  const auto period = std::find(ids.begin() + 1, ids.end(), ids[0]) - ids.begin();
  const bool repeats =
      period > 1 && ids.size() % period == 0 && std::equal(ids.begin() + period, ids.end(), ids.begin()) &&
      std::equal(particles.mass.begin() + period, particles.mass.end(), particles.mass.begin());
  return repeats ? ids.size() / period : 1;
}

/// Whether the rows are points on one body's trajectory: each lies near the previous one, unlike in a
/// catalogue.
bool is_one_trajectory(const Particles& particles) {
  if (std::ranges::adjacent_find(particles.mass, std::not_equal_to()) != particles.mass.end()) return false;
  const std::vector<Vec3>& x = particles.position;
  const Vec3 centre = std::accumulate(x.begin(), x.end(), Vec3(0)) / static_cast<double>(x.size());
  double steps = 0, radii = 0;
  for (std::size_t i = 1; i < x.size(); ++i) {
    steps += glm::distance(x[i], x[i - 1]);
    radii += glm::distance(x[i], centre);
  }
  return steps < 0.7 * radii;
}

}  // namespace

void TableTimes::see(std::string_view time) {
  if (hashes_.empty()) first_ = cut_short(time, 40);
  hashes_.push_back(std::hash<std::string_view>()(time));
}

std::string TableTimes::keep_first_time(Particles& particles, bool has_ids, std::string_view column) const {
  const std::size_t count = particles.size();
  if (hashes_.empty()) {
    const std::size_t repeats = repeats_of_ids(particles);
    if (repeats == 1) return "";
    std::vector<std::size_t> rows(count / repeats);
    std::iota(rows.begin(), rows.end(), 0);
    particles = particles.select(rows);
    return fmt::format(
        "the same {} ids and masses are listed {} times over, so it holds several times; only the first is "
        "read",
        rows.size(), repeats);
  }
  if (std::ranges::adjacent_find(hashes_, std::not_equal_to()) == hashes_.end()) return "";

  std::vector<std::size_t> first_rows;
  for (std::size_t row = 0; row < count; ++row) {
    if (hashes_[row] == hashes_[0]) first_rows.push_back(row);
  }
  Particles first = particles.select(first_rows);
  const std::vector<std::int64_t> ids = distinct_ids(has_ids ? first.id : std::vector<std::int64_t>());
  bool are_the_same = first.size() > 1 && count % first.size() == 0;
  if (!ids.empty()) {
    const auto listed = static_cast<std::size_t>(std::ranges::count_if(
        particles.id, [&](std::int64_t id) { return std::ranges::binary_search(ids, id); }));
    are_the_same = 2 * (listed - first.size()) >= std::min(count - first.size(), first.size());
  }
  std::vector<std::size_t> times = hashes_;
  std::ranges::sort(times);
  const auto time_count = static_cast<std::size_t>(std::unique(times.begin(), times.end()) - times.begin());
  if (ids.empty() && time_count * first.size() != count) are_the_same = false;
  if (!has_ids && time_count == count) are_the_same = is_one_trajectory(particles);
  if (!are_the_same) {
    // A catalogue may give each star a time of its own.
    if (ids.empty() && 2 * time_count <= count) {
      throw InputError(
          "the column {} holds several times, with unlike counts of rows and no ids; keep one time's rows, "
          "or "
          "leave that column out of --columns to read them all",
          column);
    }
    return fmt::format("the column {} differs between the particles; all {} rows are read as of one moment",
                       column, count);
  }
  particles = std::move(first);
  return fmt::format(
      "it lists the particles at {} times; only the {} rows of the first, with {} = {}, are read", time_count,
      particles.size(), column, first_);
}

}  // namespace sombrero::io
