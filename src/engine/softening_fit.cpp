#include "engine/softening_fit.h"

#include <functional>

#include "engine/collisionality.h"
#include "engine/neighbour_survey.h"
#include "numerics/rounding.h"
#include "particles/columns.h"
#include "scene/particle_softening.h"

namespace sombrero {
namespace {

using Counts = std::map<double, std::size_t>;

bool is_softening(double length) { return length >= 0 && std::isfinite(length); }

/// How many rows have each softening, among those that `is_counted` accepts.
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

/// Samples of a smooth distribution are softened to their spacing. Individual bodies whose encounters are not
/// resolved get a small fraction of it.
double softening_for(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows) {
  const bool are_collisional =
      scene.collisional.value_or(scene.periodic == 0 && look_collisional(scene, snapshot, rows));
  const double fraction = are_collisional ? softening_over_spacing(rows.size()) : 1;
  const double length = fraction * NeighbourSurvey(scene, snapshot.particles, rows).inner_spacing;
  return two_digits(scene.periodic > 0 ? std::min(length, kMaxSofteningOverBox * scene.periodic) : length);
}

void fit_groups(const Scene& scene, const Snapshot& snapshot, RealBodies real, std::span<double> lengths) {
  const Particles& particles = snapshot.particles;
  std::vector<std::size_t> remaining;
  Counts classes = count_lengths(lengths);
  classes.erase(0);
  // A length within this ratio of an existing one takes the existing value.
  const auto shared = [&, ratio = std::sqrt(kMergedSofteningRatio)](double length) {
    const auto near = classes.lower_bound(length / ratio);
    return near != classes.end() && near->first <= length * ratio ? near->first
                                                                  : classes.emplace(length, 0).first->first;
  };
  const auto is_massive = [&](std::size_t row) { return particles.mass[row] > 0; };
  for (const std::vector<std::size_t>& rows : unfitted_groups(particles, lengths)) {
    if (rows.size() < kMinParticlesForSpacing || std::ranges::none_of(rows, is_massive)) {
      remaining.insert(remaining.end(), rows.begin(), rows.end());
      continue;
    }
    const bool are_real = real == RealBodies::some && are_real_stars(scene, snapshot, rows);
    const double length = are_real ? 0 : shared(softening_for(scene, snapshot, rows));
    for (const std::size_t row : rows) lengths[row] = length;
  }
  if (remaining.empty()) return;

  // Single bodies and tracers take the smallest softening in use, unless the bodies are closer together than
  // that.
  double length = classes.empty() ? HUGE_VAL : classes.begin()->first;
  std::vector<std::size_t> bodies;
  std::ranges::copy_if(remaining, std::back_inserter(bodies), is_massive);
  if (classes.empty()) {
    length = softening_for(scene, snapshot, bodies.size() > 1 ? bodies : remaining);
  } else if (bodies.size() > 1) {
    const double spacing = NeighbourSurvey(scene, particles, bodies).inner_spacing;
    if (spacing < length) {
      const bool are_real = real == RealBodies::some && scene.friction != true;
      length = are_real ? 0 : two_digits(0.01 * spacing);
    }
  }
  for (const std::size_t row : remaining) lengths[row] = length;
}

/// The halos that will need softening have not formed yet, so it is a fraction of the mean particle spacing.
double softening_in_universe(const Scene& scene, std::size_t count) {
  constexpr double kSpacingFraction = 1.0 / 40;
  return two_digits(scene.periodic *
                    std::min(kSpacingFraction / std::cbrt(count), 0.95 * kMaxSofteningOverBox));
}

/// Fills in the softening column. Returns whether the particles have more than one softening.
bool fill_column(Scene& scene, Snapshot& snapshot, std::optional<double> fallback, RealBodies real) {
  Particles& particles = snapshot.particles;
  const std::span<double> lengths = make_optional_column(particles, kSofteningColumn);
  if (fallback) {
    std::ranges::replace_if(lengths, std::not_fn(is_softening), *fallback);
  } else {
    fit_groups(scene, snapshot, real, lengths);
  }
  // A file may state a different length for every particle.
  constexpr std::size_t kMaxClasses = 6;
  if (const Counts counts = count_lengths(lengths); counts.size() > kMaxClasses) {
    const std::map<double, double> merged = merge_softenings(counts, 1.5, kMaxClasses);
    for (double& length : lengths) length = merged.at(length);
  }

  const auto uses_column = [&](std::size_t i) {
    return !scene.softenings[static_cast<std::size_t>(particles.component[i])];
  };
  Counts used = count_lengths(lengths, uses_column);
  const bool differ = used.size() > 1;
  if (differ && scene.softening) return true;
  const auto is_gas = [&](std::size_t i) {
    return particles.component[i] == Component::gas && uses_column(i);
  };
  if (Counts of_gas = scene.gas.flows() ? count_lengths(lengths, is_gas) : Counts(); !of_gas.empty())
    used = std::move(of_gas);
  scene.softening =
      used.empty() ? lengths[0] : std::ranges::max_element(used, {}, &Counts::value_type::second)->first;
  return differ;
}

}  // namespace

void fit_softenings(Scene& scene, Snapshot& snapshot, RealBodies real) {
  Particles& particles = snapshot.particles;
  if (scene.fits_softenings()) {
    const bool has_column = !particles.optional_column(kSofteningColumn).empty();
    std::optional<double> fallback = has_column ? scene.softening : std::nullopt;
    if (!fallback && real == RealBodies::all) fallback = 0;
    if (!fallback && scene.cosmology.expands()) fallback = softening_in_universe(scene, particles.size());
    if (!has_column) scene.softening = fallback;
    scene.own_softenings = (has_column || !fallback) && fill_column(scene, snapshot, fallback, real);
  }
  if (!scene.own_softenings) particles.optional_columns.erase(std::string(kSofteningColumn));
}

}  // namespace sombrero
