#include "io/table/table_particles.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "io/particle_checks.h"
#include "io/table/sky_catalogue.h"
#include "io/table/table_cells.h"
#include "io/table/table_units.h"
#include "particles/file_extras.h"
#include "platform/text.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

/// The skipped columns by name, or by number if they have none. The last entry of a long list counts the
/// rest.
std::vector<std::string> skipped_columns(const TableColumns& columns) {
  constexpr std::size_t kMaxListed = 40;
  const bool has_sky_copy =
      columns.has(TableColumns::kVz) && std::ranges::all_of(kSkyColumnNames, [&](std::string_view name) {
        return std::ranges::count(columns.names(), name, &ColumnName::text) > 0;
      });
  std::vector<std::string> skipped;
  for (std::size_t index = 0; index < columns.count(); ++index) {
    const bool is_optional =
        std::ranges::any_of(columns.optional(), [&](const auto& column) { return column.second == index; });
    if (columns.field_at(index) < TableColumns::kTime || is_optional) continue;
    const std::string& text = columns.names()[index].text;
    // Beside x, y and z, the columns that --sky writes say nothing more.
    if (has_sky_copy && std::ranges::count(kSkyColumnNames, text) > 0) continue;
    skipped.push_back(normalised_name(text).empty() ? fmt::format("number {}", index + 1)
                                                    : cut_short(text, 40));
  }
  if (skipped.size() > kMaxListed) {
    skipped[kMaxListed - 1] += fmt::format(" and {} more", skipped.size() - kMaxListed);
    skipped.resize(kMaxListed);
  }
  return skipped;
}

bool may_name_mass(std::string_view name) {
  const std::string word = lower_case(name);
  return (word.find("mass") != std::string::npos && word.find("2mass") == std::string::npos) ||
         word.find("msun") != std::string::npos || word.starts_with("logm") || word.starts_with("m_");
}

/// Such as V, v_r, vphi or px.
bool may_name_velocity(std::string_view name) {
  const std::string word = lower_case(name.substr(0, name.find_first_of("_ ([/")));
  return word.starts_with("vel") ||
         std::string_view(" u v w vx vz vr vt vphi vtheta px py pz ").find(' ' + word + ' ') !=
             std::string_view::npos;
}

/// Equal masses, or a start from rest, would be wrong if a skipped column holds the true values. A single
/// velocity column, such as a line-of-sight velocity, is allowed, since it cannot give a vector.
void require_no_physics_in(const std::vector<std::string>& skipped, const TableColumns& columns,
                           std::string_view source) {
  const auto mass = std::ranges::find_if(skipped, may_name_mass);
  if (mass != skipped.end() && !columns.has(TableColumns::kMass)) {
    throw InputError(
        "{}: the column {} may hold the masses; name it mass, or give the columns to read with --columns",
        source, *mass);
  }
  if (std::ranges::count_if(skipped, may_name_velocity) > 1 && !columns.has(TableColumns::kVx)) {
    throw InputError(
        "{}: the column {} may hold velocities, which must be Cartesian and named vx, vy and vz or U, V and "
        "W; "
        "rename them, or give the columns to read with --columns",
        source, *std::ranges::find_if(skipped, may_name_velocity));
  }
}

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

TableParticles::TableParticles(std::string source) : source_(std::move(source)) {
  file_.scene.units = UnitSystem::n_body;
}

void TableParticles::add_limited(Notes& notes, std::string_view text) const {
  constexpr std::size_t kMaxNotes = 20;
  if (notes.size() <= kMaxNotes)
    notes.push_back(
        fmt::format("{}: {}", source_, notes.size() < kMaxNotes ? text : "further notes are left out"));
}

void TableParticles::report_guess(const ColumnGuess& guess) {
  const std::string text =
      fmt::format("there is no header{}{}, so the columns are taken as {}{}{}; --columns changes that",
                  guess.reason.empty() ? "" : ", and ", guess.reason, guess.order,
                  guess.doubt.empty() ? "" : ", though ", guess.doubt);
  guess.doubt.empty() ? note(text) : warn(text);
  guessed_order_ = guess.order;
}

InputError TableParticles::with_guess(const InputError& error) const {
  if (guessed_order_.empty()) return error;
  return InputError("{}. The columns have no names, and were guessed to be {}; --columns gives their order",
                    error.what(), guessed_order_);
}

void TableParticles::set_id(std::string_view cell) {
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), integer);
  // An id such as 5853498713190525697.0 is exact only if it is not read as a float.
  const std::string_view rest = cell.substr(end - cell.data());
  if (error == std::errc() &&
      (rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos)))
    return set_id(integer);
  const double real = cell.empty() ? NAN : cell_number(cell).value_or(NAN);
  if (std::abs(real) < 9e15 && real == std::floor(real)) return set_id(static_cast<std::int64_t>(real));
  if (invalid_id_.empty()) invalid_id_ = cut_short(cell, 40);
}

void TableParticles::set_component(std::string_view cell) {
  if (cell.empty()) return;
  std::optional<Component> component = component_named(cell);
  if (!component) {
    std::string word = lower_case(cell);
    std::ranges::replace_if(
        word, [](char c) { return c == ' ' || c == '_'; }, '-');
    component = component_named(word == "disk" ? "disc" : word);
  }
  if (!component && invalid_component_.empty()) invalid_component_ = cut_short(cell, 40);
  particles().component.back() = component.value_or(Component::star);
}

void TableParticles::set_time(std::string_view cell) {
  if (time_hashes_.empty()) first_time_ = cut_short(cell, 40);
  time_hashes_.push_back(std::hash<std::string_view>()(cell));
}

std::string TableParticles::keep_first_time(const TableColumns& columns) {
  Particles& particles = file_.snapshot.particles;
  const bool has_ids = columns.has(TableColumns::kId) && invalid_id_.empty();
  const std::string column =
      columns.has(TableColumns::kTime) ? cut_short(columns.name(TableColumns::kTime).text, 40) : "";
  const std::size_t count = particles.size();
  if (time_hashes_.empty()) {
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
  if (std::ranges::adjacent_find(time_hashes_, std::not_equal_to()) == time_hashes_.end()) return "";

  std::vector<std::size_t> first_rows;
  for (std::size_t row = 0; row < count; ++row) {
    if (time_hashes_[row] == time_hashes_[0]) first_rows.push_back(row);
  }
  Particles first = particles.select(first_rows);
  const std::vector<std::int64_t> ids = distinct_ids(has_ids ? first.id : std::vector<std::int64_t>());
  bool are_the_same = first.size() > 1 && count % first.size() == 0;
  if (!ids.empty()) {
    const auto listed = static_cast<std::size_t>(std::ranges::count_if(
        particles.id, [&](std::int64_t id) { return std::ranges::binary_search(ids, id); }));
    are_the_same = 2 * (listed - first.size()) >= std::min(count - first.size(), first.size());
  }
  std::vector<std::size_t> times = time_hashes_;
  std::ranges::sort(times);
  const auto time_count = static_cast<std::size_t>(std::unique(times.begin(), times.end()) - times.begin());
  if (ids.empty() && time_count * first.size() != count) are_the_same = false;
  if (!has_ids && time_count == count) are_the_same = is_one_trajectory(particles);
  if (!are_the_same) {
    // A catalogue may give each star a time of its own.
    if (ids.empty() && 2 * time_count <= count) {
      throw InputError(
          "{}: the column {} holds several times, with unlike counts of rows and no ids; keep one time's "
          "rows, or leave that column out of --columns to read them all",
          source_, column);
    }
    return fmt::format("the column {} differs between the particles; all {} rows are read as of one moment",
                       column, count);
  }
  particles = std::move(first);
  return fmt::format(
      "it lists the particles at {} times; only the {} rows of the first, with {} = {}, are read", time_count,
      particles.size(), column, first_time_);
}

ParticleFile TableParticles::finish(const TableColumns& columns, std::size_t line_on_units) {
  check_count(particles().size(), source_);
  // These notes are few, so the limit on the number of notes does not apply.
  const auto add_always = [this](Notes& notes, std::string_view text) {
    notes.push_back(fmt::format("{}: {}", source_, text));
  };
  if (const std::string times = keep_first_time(columns); !times.empty()) add_always(file_.warnings, times);
  if (!columns.has(TableColumns::kZ) && !columns.is_catalogue()) file_.scene.dimensions = 2;
  if (!columns.has(TableColumns::kVx) && !columns.is_catalogue())
    add_always(file_.notes, "there are no velocity columns, so the particles start at rest");
  if (columns.has_galactic_velocities() && !columns.is_catalogue())
    add_always(file_.notes, columns.has(TableColumns::kVz)
                                ? "U, V and W are taken as the velocities along x, y and z"
                                : "U and V are taken as the velocities along x and y");
  if (columns.is_catalogue()) {
    store_catalogue(columns, source_, file_);
  } else {
    apply_column_units(columns, source_, line_on_units, file_);
  }
  for (const auto& [name, index] : columns.optional()) {
    if (const std::string& unit = columns.names()[index].unit;
        index != columns.parallax() && !names_no_unit(unit) && !convert_column(name, unit, file_))
      add_always(file_.notes,
                 fmt::format("{} is copied as it is, without its unit, {}", name, cut_short(unit, 40)));
  }

  FileExtras extras = file_.snapshot.extras ? *file_.snapshot.extras : FileExtras();
  extras.time = file_.snapshot.time;
  const std::vector<std::string> skipped = skipped_columns(columns);
  if (!skipped.empty()) add_always(file_.notes, fmt::format("skipped columns: {}", fmt::join(skipped, ", ")));
  for (const std::string& name : skipped) extras.left_behind.push_back("the column " + name);
  if (!columns.are_given() && !columns.is_catalogue()) require_no_physics_in(skipped, columns, source_);
  if (!invalid_id_.empty()) {
    add_always(
        file_.notes,
        fmt::format("ids that are not 64-bit whole numbers, such as '{}', give way to the row's number",
                    invalid_id_));
    extras.left_behind.emplace_back("the ids that are not whole numbers");
  }
  if (!invalid_component_.empty())
    add_always(file_.notes,
               fmt::format("unknown components, such as '{}', are taken as stars", invalid_component_));
  if (!extras.left_behind.empty() || !extras.header.empty())
    file_.snapshot.extras = std::make_shared<FileExtras>(std::move(extras));
  return std::move(file_);
}

}  // namespace sombrero::io
