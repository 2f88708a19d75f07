#include "engine/collisionality.h"

#include <numeric>

#include "engine/neighbour_survey.h"
#include "io/table/unit_names.h"
#include "models/star_cluster.h"
#include "numerics/quantile.h"
#include "scene/combinations.h"
#include "scene/gas_scale.h"
#include "scene/particle_softening.h"

namespace sombrero {
namespace {

constexpr std::size_t kFewBodies = 100;  // too few to sample any distribution
constexpr std::size_t kFewBodiesAtRest = 10;
constexpr double kMaxStellarMass = 300;  // solar masses
/// Above these counts, two-body relaxation takes hundreds of crossing times, and collisionless forces are
/// accurate until then. The first is for particles that are known to be stars, and the second for unknown
/// units.
constexpr std::size_t kMaxStars = 20'000;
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

bool suits_hermite(const Scene& scene, const Snapshot& snapshot) {
  // Hermite's cost goes as N^2, counting massless particles, so leapfrog is used when there are many of
  // those.
  constexpr std::ptrdiff_t kMaxMassless = 1000;
  const std::vector<double>& masses = snapshot.particles.mass;
  const std::ptrdiff_t massless = std::ranges::count(masses, 0.0);
  return massless < std::ssize(masses) && massless <= kMaxMassless && scene.stepping != Stepping::fixed &&
         scene.method != Method::tree &&
         allows_integrator(scene, Integrator::hermite, !snapshot.halos.empty());
}

}  // namespace sombrero
