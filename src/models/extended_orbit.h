#pragma once

#include "sombrero/core/scene.h"

namespace sombrero::models {

/// The second galaxy, as seen from the first.
struct RelativeOrbit {
  Vec3 offset;
  Vec3 velocity;
};

/// The scene's orbit under the first two galaxies' true attraction, at this distance on the way in. After
/// friction and tides, it has the Kepler orbit's pericentre. Its energy would give rigid galaxies the Kepler
/// orbit's apocentre, or its speed at infinity.
RelativeOrbit extended_orbit(const Scene& scene, double distance);

}  // namespace sombrero::models
