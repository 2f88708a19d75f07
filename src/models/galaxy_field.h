#pragma once

#include "models/meridian.h"
#include "models/population.h"
#include "scene/analytic_field.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero::models {

/// A grid that resolves the smallest scale and the thinnest disc, and covers every component. Its range of
/// radii is limited to a factor of a million, since it has few nodes.
MeridianGrid make_grid(const Galaxy& galaxy, const std::vector<Population>& populations, int dimensions);

/// The analytic potentials at whose centre the galaxy is at rest. They are included in its equilibrium.
std::vector<AnalyticField> hosts_of(const Galaxy& galaxy, const Scene& scene);

/// One galaxy's total gravity about its own centre and axis, as softened for one of its components.
struct GalaxyField {
  GalaxyField(const Galaxy& galaxy, const Scene& scene, Component felt_by = Component::disc);

  int dimensions;
  std::vector<Population> populations;
  std::optional<RigidHalo> rigid_halo;
  MeridianGrid grid;
  MeridianTable potential;
  MeridianTable speed2;  // R dPhi/dR: the squared circular speed

  [[nodiscard]] glm::dvec2 grid_index(double radius, double z) const {
    return {grid.fractional_index(radius), grid.fractional_index(z)};
  }
  [[nodiscard]] double circular_speed(double radius) const {
    return std::sqrt(std::max(speed2.at(grid_index(radius, 0)), 0.0));
  }
  /// The squared ratio of the epicyclic frequency to twice the orbital one: 1/4 for Kepler, 1 for a solid
  /// body.
  ///   kappa^2 / (4 Omega^2) = 1/2 + d ln(v_c^2) / (4 d ln(R)) = sigma_phi^2 / sigma_R^2 for small epicycles.
  [[nodiscard]] MeridianTable epicycle_ratio2() const;
};

}  // namespace sombrero::models
