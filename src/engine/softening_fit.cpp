#include "engine/softening_fit.h"

#include <functional>

#include "engine/neighbour_survey.h"
#include "engine/real_bodies.h"
#include "numerics/rounding.h"
#include "particles/columns.h"
#include "scene/particle_softening.h"

namespace sombrero {
namespace {

using Counts = std::map<double, std::size_t>;

bool is_softening(double length) { return length >= 0 && std::isfinite(length); }

/// How many of the rows that `is_counted` takes have each softening.
template <class Filter>
Counts count_lengths(std::span<const double> lengths, Filter&& is_counted) {
  Counts counts;
  auto last = counts.end();  // neighbouring rows nearly always agree
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (!is_softening(lengths[i]) || !is_counted(i)) continue;
    if (last == counts.end() || last->first != lengths[i]) last = counts.try_emplace(lengths[i], 0).first;
    ++last->second;
  }
  return counts;
}

Counts count_lengths(std::span<const double> lengths) {
  return count_lengths(lengths, [](std::size_t) { return true; });
}

/// The rows that have no softening yet, for each component of each galaxy. The largest groups come first.
std::vector<std::vector<std::size_t>> unfitted_groups(const Particles& particles,
                                                      std::span<const double> lengths) {
  std::map<std::pair<int, Component>, std::vector<std::size_t>> by_key;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (!is_softening(lengths[i])) by_key[{particles.galaxy[i], particles.component[i]}].push_back(i);
  }
  std::vector<std::vector<std::size_t>> groups;
  groups.reserve(by_key.size());
  for (auto& [key, rows] : by_key) groups.push_back(std::move(rows));
  std::ranges::stable_sort(groups, std::greater(), &std::vector<std::size_t>::size);
  return groups;
}

/// Samples of a smooth distribution are softened to their spacing. Real bodies that must be softened, because
/// nothing follows their encounters, get a small part of it.
double softening_for(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows) {
  const bool are_real =
      scene.collisional.value_or(scene.periodic == 0 && look_like_real_bodies(scene, snapshot, rows));
  const double part = are_real ? part_of_spacing_for(rows.size()) : 1;
  const double length = part * NeighbourSurvey(scene, snapshot.particles, rows).inner_spacing;
  return two_digits(scene.periodic > 0 ? std::min(length, kWidestSofteningInBox * scene.periodic) : length);
}

void fit_groups(const Scene& scene, const Snapshot& snapshot, std::span<double> lengths) {
  const Particles& particles = snapshot.particles;
  std::vector<std::size_t> left;
  Counts classes = count_lengths(lengths);
  classes.erase(0);
  // A length within this ratio of one that is in use takes that value.
  const auto shared = [&, ratio = std::sqrt(kMergedSofteningRatio)](double length) {
    const auto near = classes.lower_bound(length / ratio);
    return near != classes.end() && near->first <= length * ratio ? near->first
                                                                  : classes.emplace(length, 0).first->first;
  };
  const auto is_massive = [&](std::size_t row) { return particles.mass[row] > 0; };
  for (const std::vector<std::size_t>& rows : unfitted_groups(particles, lengths)) {
    if (rows.size() < kFewestForSpacing || std::ranges::none_of(rows, is_massive)) {
      left.insert(left.end(), rows.begin(), rows.end());
      continue;
    }
    const double length = shared(softening_for(scene, snapshot, rows));
    for (const std::size_t row : rows) lengths[row] = length;
  }
  if (left.empty()) return;

  // Single bodies and tracers take the finest softening around them, unless the bodies lie closer still.
  double length = classes.empty() ? HUGE_VAL : classes.begin()->first;
  std::vector<std::size_t> bodies;
  std::ranges::copy_if(left, std::back_inserter(bodies), is_massive);
  if (classes.empty()) {
    length = softening_for(scene, snapshot, bodies.size() > 1 ? bodies : left);
  } else if (bodies.size() > 1) {
    const double spacing = NeighbourSurvey(scene, particles, bodies).inner_spacing;
    if (spacing < length) length = two_digits(0.01 * spacing);
  }
  for (const std::size_t row : left) lengths[row] = length;
}

/// The halos that will need it do not exist yet, so it follows the mean spacing of the box.
double softening_in_universe(const Scene& scene, std::size_t count) {
  constexpr double kPartOfSpacing = 1.0 / 40;
  return two_digits(scene.periodic *
                    std::min(kPartOfSpacing / std::cbrt(count), 0.95 * kWidestSofteningInBox));
}

/// Returns whether more than one softening is left.
bool fill_column(Scene& scene, Snapshot& snapshot, std::optional<double> usual) {
  Particles& particles = snapshot.particles;
  const std::span<double> lengths = make_optional_column(particles, kSofteningColumn);
  if (usual) {
    std::ranges::replace_if(lengths, std::not_fn(is_softening), *usual);
  } else {
    fit_groups(scene, snapshot, lengths);
  }
  // A file may state a different length for every particle.
  constexpr std::size_t kMostClasses = 6;
  if (const Counts counts = count_lengths(lengths); counts.size() > kMostClasses) {
    const std::map<double, double> merged = merge_softenings(counts, 1.5, kMostClasses);
    for (double& length : lengths) length = merged.at(length);
  }

  const auto is_own = [&](std::size_t i) {
    return !scene.softenings[static_cast<std::size_t>(particles.component[i])];
  };
  Counts used = count_lengths(lengths, is_own);
  const bool differ = used.size() > 1;
  if (differ && scene.softening) return true;
  const auto is_gas = [&](std::size_t i) { return particles.component[i] == Component::gas && is_own(i); };
  if (Counts of_gas = scene.gas.flows() ? count_lengths(lengths, is_gas) : Counts(); !of_gas.empty())
    used = std::move(of_gas);
  scene.softening =
      used.empty() ? lengths[0] : std::ranges::max_element(used, {}, &Counts::value_type::second)->first;
  return differ;
}

}  // namespace

void fit_softenings(Scene& scene, Snapshot& snapshot, bool is_unsoftened) {
  Particles& particles = snapshot.particles;
  if (scene.fits_softenings()) {
    const bool has_column = !particles.optional_column(kSofteningColumn).empty();
    std::optional<double> usual = has_column ? scene.softening : std::nullopt;
    if (!usual && is_unsoftened) usual = 0;
    if (!usual && scene.cosmology.expands()) usual = softening_in_universe(scene, particles.size());
    if (!has_column) scene.softening = usual;
    scene.own_softenings = (has_column || !usual) && fill_column(scene, snapshot, usual);
  }
  if (!scene.own_softenings) particles.optional_columns.erase(std::string(kSofteningColumn));
}

}  // namespace sombrero
