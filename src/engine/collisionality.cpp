#include "engine/collisionality.h"

#include <numeric>

#include "engine/neighbour_survey.h"
#include "io/table/unit_names.h"
#include "models/star_cluster.h"
#include "numerics/quantile.h"
#include "scene/combinations.h"
#include "scene/encounter_settings.h"
#include "scene/gas_scale.h"
#include "scene/particle_softening.h"

namespace sombrero {
namespace {

constexpr std::size_t kFewBodies = 100;  // too few to sample any distribution
constexpr std::size_t kFewBodiesAtRest = 10;
constexpr double kMaxStellarMass = 300;  // solar masses
/// Above these counts, two-body relaxation takes so many crossing times that collisionless forces are
/// accurate for most runs. The first is for particles that are known to be stars, and the second for unknown
/// units.
constexpr std::size_t kMaxStars = 200'000;
constexpr std::size_t kMaxUnscaledBodies = 4096;

/// The unit of mass in solar masses. Empty for values with no physical scale.
std::optional<double> mass_unit_of(const Scene& scene, const Snapshot& snapshot) {
  if (scene.units != UnitSystem::n_body) return solar_masses_in_unit(scene.units);
  if (snapshot.stated_units) return snapshot.stated_units->mass / io::kSolarMassInGrams;
  return std::nullopt;
}

bool is_individual_body(Component component) {
  return component == Component::star || component == Component::black_hole ||
         component == Component::cluster;
}

/// Whether two massive particles share a position, which individual bodies cannot do.
bool any_coincide(const Particles& particles) {
  std::vector<std::array<double, 3>> positions;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.mass[i] > 0)
      positions.push_back({particles.position[i].x, particles.position[i].y, particles.position[i].z});
  }
  std::ranges::sort(positions);
  return std::ranges::adjacent_find(positions) != positions.end();
}

}  // namespace

bool look_collisional(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows) {
  const Particles& particles = snapshot.particles;
  std::vector<std::size_t> massive;
  std::ranges::copy_if(rows, std::back_inserter(massive),
                       [&](std::size_t row) { return particles.mass[row] > 0; });
  const auto component_of = [&](std::size_t row) { return particles.component[row]; };
  if (std::ranges::count(massive, Component::gas, component_of) > 0) return false;
  // Many particles that start at rest are a cold collapse, in which point masses would collide head-on.
  const bool is_cold =
      std::ranges::all_of(massive, [&](std::size_t row) { return particles.velocity[row] == Vec3(0); });
  if (massive.size() <= (is_cold ? kFewBodiesAtRest : kFewBodies)) return true;
  if (const std::optional<double> unit = mass_unit_of(scene, snapshot)) {
    std::vector<double> masses(massive.size());
    std::ranges::transform(massive, masses.begin(), [&](std::size_t row) { return particles.mass[row]; });
    if (*unit * quantile(masses, 0.5) > kMaxStellarMass) return false;
    if (massive.size() <= kMaxStars) return true;
  } else if (massive.size() <= kMaxUnscaledBodies && !is_cold && scene.dimensions == 3 &&
             std::ranges::all_of(massive, is_individual_body, component_of)) {
    return true;
  }
  return NeighbourSurvey(scene, particles, massive).has_binaries;
}

double softening_over_spacing(std::size_t bodies) {
  return std::clamp(static_cast<double>(bodies) / 10'000, 0.001, 1.0);
}

bool is_collisional(const Scene& scene, const Snapshot& snapshot) {
  if (scene.collisional) return *scene.collisional;
  if (models::has_only_real_stars(scene)) return true;
  const Particles& particles = snapshot.particles;
  // A body with dynamical friction represents a whole satellite. A cloud, or particles with a stated
  // softening, sample a smooth distribution.
  const bool is_smooth = scene.periodic > 0 || scene.gas.flows() || scene.friction == true ||
                         scene.cloud.mass > 0 ||
                         std::ranges::any_of(particles.optional_column(kSofteningColumn),
                                             [](double length) { return length > 0; });
  if (is_smooth) return false;
  std::vector<std::size_t> rows(particles.size());
  std::iota(rows.begin(), rows.end(), 0);
  return look_collisional(scene, snapshot, rows) && !any_coincide(particles);
}

bool are_real_stars(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows) {
  std::vector<double> masses(rows.size());
  std::ranges::transform(rows, masses.begin(), [&](std::size_t row) { return snapshot.particles.mass[row]; });
  const std::optional<double> unit = mass_unit_of(scene, snapshot);
  if (!unit) return NeighbourSurvey(scene, snapshot.particles, rows).has_binaries;
  return *unit * quantile(masses, 0.5) <= kMaxStellarMass && look_collisional(scene, snapshot, rows);
}

bool allows_hybrid(const Scene& scene, const Snapshot& snapshot) {
  return allows_integrator(scene, Integrator::hybrid, !snapshot.halos.empty());
}

Integrator integrator_for_real_bodies(const Scene& scene, const Snapshot& snapshot) {
  // Hermite's cost goes as N^2, counting massless particles. `sombrero-benchmarks encounters` shows where
  // hybrid overtakes it in a cluster. Orbits around one dominant mass gain more from the fourth order.
  constexpr std::ptrdiff_t kMaxMassless = 1000, kMaxInCluster = 800, kMaxAroundOne = 2000;
  const std::vector<double>& masses = snapshot.particles.mass;
  const std::ptrdiff_t massless = std::ranges::count(masses, 0.0), massive = std::ssize(masses) - massless;
  const bool is_asked = scene.relativity == true || scene.collisions == true ||
                        !snapshot.particles.optional_column(kRadiusColumn).empty();
  // Around a few masses, many test particles are far quicker by the leapfrog.
  if (!is_asked && (massive == 0 || (massless > kMaxMassless && massive <= std::ptrdiff_t{kFewBodies})))
    return Integrator::leapfrog;
  const bool has_dominant = 10 * std::ranges::max(masses) > std::reduce(masses.begin(), masses.end());
  const bool is_small = massive <= (has_dominant ? kMaxAroundOne : kMaxInCluster) && massless <= kMaxMassless;
  if (is_small && scene.stepping != Stepping::fixed && scene.method != Method::tree &&
      allows_integrator(scene, Integrator::hermite, !snapshot.halos.empty()))
    return Integrator::hermite;
  return (massive > 1 || is_asked) && allows_hybrid(scene, snapshot) ? Integrator::hybrid
                                                                     : Integrator::leapfrog;
}

bool has_black_holes_to_follow(const Scene& scene, const Snapshot& snapshot) {
  // Lighter ones are pushed about by single particles, and one alone matters only within its sphere of
  // influence, which then holds few of them.
  constexpr double kLeastInPair = 10, kLeastAlone = 100;
  return massive_black_holes(scene, snapshot.particles, kLeastInPair).size() > 1 ||
         !massive_black_holes(scene, snapshot.particles, kLeastAlone).empty();
}

bool has_unsoftened_pair(const Scene& scene, const Particles& particles) {
  const ParticleSoftenings softenings(scene, particles);
  int count = 0;
  for (std::size_t row = 0; row < particles.size() && count < 2; ++row)
    count += softenings(row) == 0 && particles.mass[row] > 0 ? 1 : 0;
  return count == 2;
}

void require_plausible_radii(const Scene& scene, const Particles& particles) {
  const std::span<const double> column = particles.optional_column(kRadiusColumn);
  if (column.empty() || scene.collisions == false || !scene.follows_encounters()) return;
  std::vector<double> radii;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (column[row] < 0 || std::isinf(column[row]))
      throw InputError(
          "the particle with id {} has a radius of {:g}; give 0 or more, or set collisions to false",
          particles.id[row], column[row]);
    if (!(column[row] > 0)) continue;
    radii.push_back(column[row]);
    rows.push_back(row);
  }
  if (scene.collisions || rows.size() < 3) return;
  const double radius = quantile(radii, 0.5),
               spacing = NeighbourSurvey(scene, particles, rows).median_spacing;
  if (2 * radius > spacing) {
    throw InputError(
        "most of the bodies overlap, with a median radius of {:.3g} and neighbours {:.3g} apart; if the "
        "column radius is not their size, set collisions to false, and else to true",
        radius, spacing);
  }
}

}  // namespace sombrero
