// Thinning takes a stratified sample of each component. Half of a particle's selection probability is
// uniform, and half is proportional to its mass. Its mass is then divided by that probability (Horvitz and
// Thompson 1952), so the density is unbiased, and no sampled particle has much more than twice the mean mass.

#include "engine/sampling.h"

#include <algorithm>
#include <numeric>

#include "particles/columns.h"
#include "scene/fields.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/random.h"

namespace sombrero {
namespace {

using Rows = std::vector<std::size_t>;
/// A row that is kept, and its new mass.
using Pick = std::pair<std::size_t, double>;

double mass_of(const Rows& rows, std::span<const double> masses) {
  return std::accumulate(rows.begin(), rows.end(), 0.0,
                         [&](double sum, std::size_t row) { return sum + masses[row]; });
}

void pick_from(Rows rows, std::size_t count, std::span<const double> masses, std::vector<Pick>& picks) {
  double mass = 0;
  const auto share_of = [&](std::size_t row, std::size_t size) {
    const double equal = 1 / static_cast<double>(size);
    return mass > 0 ? (equal + masses[row] / mass) / 2 : equal;
  };
  // Particles whose probability reaches 1 are kept unchanged, which raises the others' probabilities.
  for (std::size_t certain = 1; certain > 0; count -= certain) {
    mass = mass_of(rows, masses);
    certain = std::erase_if(rows, [&, size = rows.size(), left = count](std::size_t row) mutable {
      const bool is_certain =
          count == size || (left > 1 && static_cast<double>(count) * share_of(row, size) >= 1);
      if (is_certain) picks.emplace_back(row, masses[row]), --left;
      return is_certain;
    });
  }

  Random random(0);
  const std::size_t first = picks.size();
  double cumulative = 0, sampled_mass = 0;
  for (std::size_t k = 0, next = 0; k < count; ++k) {
    const double target = (static_cast<double>(k) + random.uniform()) / static_cast<double>(count);
    // Enough rows must remain for the later picks.
    while (rows.size() - next > count - k && cumulative + share_of(rows[next], rows.size()) < target)
      cumulative += share_of(rows[next++], rows.size());
    const double share = share_of(rows[next], rows.size());
    cumulative += share;
    sampled_mass += picks.emplace_back(rows[next], masses[rows[next]] / share).second;
    ++next;
  }
  for (std::size_t k = first; k < picks.size() && sampled_mass > 0; ++k)
    picks[k].second *= mass / sampled_mass;
}

/// The rows of each component, with massless particles in separate strata. Black holes are left out.
std::vector<Rows> strata_of(const Particles& particles, bool by_galaxy) {
  std::map<std::tuple<int, Component, bool>, Rows> by_key;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] != Component::black_hole)
      by_key[{by_galaxy ? particles.galaxy[i] : 0, particles.component[i], particles.mass[i] > 0}].push_back(
          i);
  }
  std::vector<Rows> strata;
  strata.reserve(by_key.size());
  for (auto& [key, rows] : by_key) strata.push_back(std::move(rows));
  return strata;
}

}  // namespace

std::vector<std::size_t> spread_sample(std::size_t size, std::size_t count) {
  count = std::min(count, size);
  std::vector<std::size_t> indices(count);
  Random random(0);
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t begin = k * size / count;
    indices[k] = begin + random.bits() % ((k + 1) * size / count - begin);
  }
  return indices;
}

Particles thinned(const Particles& particles, std::size_t count) {
  if (count >= particles.size()) return particles;
  std::vector<Pick> picks;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.component[i] == Component::black_hole) picks.emplace_back(i, particles.mass[i]);
  }
  std::vector<Rows> strata = strata_of(particles, true);
  if (picks.size() + strata.size() > count) strata = strata_of(particles, false);
  if (picks.size() + strata.size() > count) {
    throw InputError("particles is {}, but at least {} are needed to keep every black hole and component",
                     count, picks.size() + strata.size());
  }

  // A small stratum, such as planets among asteroids, is kept whole while there is room. Each other stratum
  // gets one particle, and its share of the rest.
  constexpr std::size_t kKeptWhole = 32;
  std::ranges::stable_sort(strata, {}, &Rows::size);
  std::size_t rows_left = particles.size() - picks.size();
  for (std::size_t k = 0; k < strata.size(); ++k) {
    const std::size_t size = strata[k].size(), strata_left = strata.size() - k;
    const std::size_t spare = count - picks.size() - strata_left;
    std::size_t wanted = 1;
    if (size > 1)
      wanted += (2 * spare * (size - 1) + rows_left - strata_left) / (2 * (rows_left - strata_left));
    if (size <= kKeptWhole && size <= spare / (2 * strata_left)) wanted = size;
    rows_left -= size;
    pick_from(std::move(strata[k]), wanted, particles.mass, picks);
  }

  std::ranges::sort(picks);
  Rows rows(picks.size());
  std::ranges::transform(picks, rows.begin(), &Pick::first);
  Particles result = particles.select(rows);
  // A field that is a mass is reweighted as the particle's own mass is.
  for (const ParticleField& field : particle_fields()) {
    if (field.units != UnitPowers{.mass = 1} || result.optional_column(field.name).empty()) continue;
    std::vector<double>& values = make_optional_column(result, field.name);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] *= result.mass[i] > 0 ? picks[i].second / result.mass[i] : 1;
  }
  std::ranges::transform(picks, result.mass.begin(), &Pick::second);
  return result;
}

}  // namespace sombrero
