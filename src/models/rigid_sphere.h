#pragma once

#include "models/population.h"

namespace sombrero::models {

/// A galaxy with its mass averaged over spheres, and no response to tides.
struct RigidSphere {
  RigidSphere(const Galaxy& galaxy, const Scene& scene);

  [[nodiscard]] double mass_within(double r) const;

  std::vector<Population> parts;  // a rigid halo last
  double point = 0;               // the central point mass
  double mass = 0;
  double size = 0;  // the parts' half-mass radii, weighted by mass
  bool has_rigid_halo;
};

/// The force at this distance between the centres: the larger sphere's field, summed over the other's mass.
double force_between(const RigidSphere& one, const RigidSphere& other, double distance, const Scene& scene);

}  // namespace sombrero::models
