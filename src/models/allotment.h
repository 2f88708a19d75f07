#pragma once

#include "numerics/force_setup.h"
#include "sombrero/core/particles.h"
#include "sombrero/core/scene.h"

namespace sombrero::models {

/// The particles given to one part of a scene.
struct Allotment {
  enum class Kind { galaxy, cloud, bodies };
  Kind kind;
  std::size_t galaxy;  // the cloud and the bodies count as one more
  Component component;
  IndexRange range;
};

/// Divides the scene's particle count among its parts. Stars with true masses come on top of that count,
/// since their cluster's mass decides how many they are. Throws InputError, naming the keys, for a scene that
/// cannot be built.
std::vector<Allotment> allot_particles(const Scene& scene);

}  // namespace sombrero::models
