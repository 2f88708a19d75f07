#include "models/galaxy_field.h"

#include "models/axisymmetric_gravity.h"
#include "models/placement.h"
#include "numerics/quadrature.h"
#include "scene/host.h"

namespace sombrero::models {
namespace {

/// The mass within each radius acts as a softened point: a(r) = G M(<r) r (r^2 + softening^2)^-(P+1)/2.
/// That is exact for Newton's law unsoftened. The potential is its integral from the outside in.
std::optional<RigidHalo> make_rigid_halo(const Halo& description, const Scene& scene) {
  const double mass = halo_mass(description, scene);
  if (description.mode != HaloMode::rigid || mass == 0) return std::nullopt;
  const RadialProfile profile = halo_profile(description, scene);
  const ForceLaw law = scene.law();
  const double strength = scene.gravity() * mass;
  const auto acceleration = [&](double r) {
    return r > 0 ? strength * profile.fraction_within(r) * r * law.force_factor(r * r) : 0;
  };

  RigidHalo halo{.mass = mass, .scale = profile.scale()};
  const auto radius = [&](int i) { return halo.scale * i / (RigidHalo::kIntervals - i); };
  constexpr int kLast = RigidHalo::kIntervals - 1;
  double potential = strength * law.potential(square(radius(kLast)));
  halo.table.assign(RigidHalo::kIntervals + 1, {0, scene.power > 1 ? 0 : potential});
  for (int i = kLast; i >= 0; --i) {
    halo.table[i] = {acceleration(radius(i)), potential};
    if (i > 0) potential -= integral(radius(i - 1), radius(i), 1, acceleration);
  }
  return halo;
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
                      scene.start_time.value_or(0), softening);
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
  shared.start_time = scene.start_time;
  return analytic_fields(shared, {}, scene.start_time.value_or(0));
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
