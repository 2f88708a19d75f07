#include "models/galaxy_field.h"

#include "models/axisymmetric_gravity.h"
#include "models/placement.h"
#include "models/rigid_table.h"
#include "numerics/quadrature.h"
#include "scene/age.h"
#include "scene/host.h"

namespace sombrero::models {
namespace {

std::optional<RigidHalo> make_rigid_halo(const Halo& description, const Scene& scene) {
  const double mass = halo_mass(description, scene);
  if (description.mode != HaloMode::rigid || mass == 0) return std::nullopt;
  const RadialProfile profile = halo_profile(description, scene);
  return tabulate_rigid_sphere(
      mass, profile.scale(), [&](double r) { return profile.fraction_within(r); }, scene.law(),
      scene.gravity());
}

/// Adds the host potentials, averaged in azimuth, since a bar or a tilted host is not symmetric about the
/// galaxy's axis.
void add_hosts(const Galaxy& galaxy, const Scene& scene, double softening, GalaxyField& field) {
  constexpr int kAzimuths = 12;
  const glm::dmat3 orientation = orientation_of(galaxy, scene.axes());
  const MeridianGrid& grid = field.grid;
  for (const AnalyticField& host : hosts_of(galaxy, scene)) {
#pragma omp parallel for
    for (int i = 0; i < MeridianGrid::kNodes; ++i) {
      for (int j = 0; j < grid.rows(); ++j) {
        for (int k = 0; k < kAzimuths; ++k) {
          const Vec3 outward =
              orientation * Vec3(std::cos(2 * kPi * k / kAzimuths), std::sin(2 * kPi * k / kAzimuths), 0);
          const glm::dvec4 there =
              host.at(host.shape().position + grid.safe_node(i) * outward + grid.node(j) * orientation[2],
                      time_of_start(scene), softening);
          field.potential(i, j) += there.w / kAzimuths;
          field.speed2(i, j) -= grid.node(i) * glm::dot(Vec3(there), outward) / kAzimuths;
        }
      }
    }
  }
}

}  // namespace

std::vector<AnalyticField> hosts_of(const Galaxy& galaxy, const Scene& scene) {
  Scene shared{.units = scene.units,
               .dimensions = scene.dimensions,
               .gravitational_constant = scene.gravitational_constant};
  shared.potentials = potentials_of(galaxy, scene);
  shared.start_time = time_of_places(scene);
  return analytic_fields(shared, {}, time_of_places(scene));
}

// At 12 heights, sech^2 is 2e-10.
MeridianGrid make_grid(const Galaxy& galaxy, const std::vector<Population>& populations, int dimensions) {
  double smallest = std::numeric_limits<double>::infinity();
  double edge = 0;
  for (const Population& part : populations) {
    smallest = std::min(
        {smallest, part.profile.scale() / 10, part.is_disc() && dimensions == 3 ? part.height : smallest});
    edge = std::max({edge, part.profile.edge(), 12 * part.height});
  }
  if (galaxy.tracers.share > 0 || populations.empty()) {
    smallest = std::min(smallest, galaxy.tracers.inner_radius);
    edge = std::max({edge, 1.2 * galaxy.tracers.outer_radius, 1.2 * galaxy.tracers.ring_radius.value_or(0)});
  }
  return {std::max(smallest / 2, edge * 1e-6), edge, dimensions};
}

GalaxyField::GalaxyField(const Galaxy& galaxy, const Scene& scene, Component felt_by)
    : dimensions(scene.axes()),
      populations(populations_of(galaxy, scene)),
      rigid_halo(make_rigid_halo(galaxy.halo, scene)),
      grid(make_grid(galaxy, populations, dimensions)),
      potential(grid.rows()),
      speed2(grid.rows()) {
  const double softening = scene.softening_of(felt_by);
  const ForceLaw law = scene.law().between(scene.softening_of(Component::black_hole), softening);
  const MeridianTable of_populations = axisymmetric_potential(grid, populations, [&](const Population& part) {
    return scene.law().between(scene.softening_of(part.component), softening);
  });
  potential = MeridianTable(grid.rows(), [&](int i, int j) {
    const double r = std::hypot(law.softening > 0 ? grid.node(i) : grid.safe_node(i), grid.node(j));
    return scene.gravity() * (of_populations(i, j) + galaxy.black_hole_mass * law.potential(r * r));
  });
  speed2 = potential.log_slope(grid);
  add_hosts(galaxy, scene, softening, *this);
  if (!rigid_halo) return;

  // The halo's table is too coarse for finite differences near the centre, so its acceleration is integrated
  // and added directly.
  const auto acceleration = [&](double r) { return rigid_halo->at(r).x; };
  std::vector<double> depth(MeridianGrid::kNodes);
  for (int i = 1; i < MeridianGrid::kNodes; ++i)
    depth[i] = depth[i - 1] + integral(grid.node(i - 1), grid.node(i), 2, acceleration);
  for (int j = 0; j < grid.rows(); ++j) {
    for (int i = 0; i < MeridianGrid::kNodes; ++i) {
      const double r = std::hypot(grid.node(i), grid.node(j));
      const int below = static_cast<int>(grid.fractional_index(r));
      potential(i, j) += depth[below] + integral(grid.node(below), r, 2, acceleration);
      if (i > 0) speed2(i, j) += acceleration(r) * square(grid.node(i)) / r;
    }
  }
}

MeridianTable GalaxyField::epicycle_ratio2() const {
  const MeridianTable slope = speed2.log_slope(grid);
  return {1, [&](int i, int /*j*/) {
            return speed2(i, 0) > 0 ? std::clamp(0.5 + 0.25 * slope(i, 0) / speed2(i, 0), 0.1, 1.0) : 1;
          }};
}

}  // namespace sombrero::models
