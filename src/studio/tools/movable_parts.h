#pragma once

// The galaxies, bodies and files of a scene, as objects that the user can move.

#include "sombrero/core/scene.h"

namespace sombrero::studio {

/// A part's initial position and velocity.
struct MovablePart {
  enum class Kind { galaxy, body, file };
  Kind kind;
  std::size_t index;  // in the scene's list of that kind
  std::string name;
  Vec3 position, velocity;
};

/// Empty unless there are several parts, or one in a host's field, since only then do positions matter. Also
/// empty if there are too many to show. A massless galaxy at rest in a host only depicts that host, and is
/// left out.
std::vector<MovablePart> movable_parts(const Scene& scene);

/// If the scene's `orbit` positions the part, the orbit is replaced by explicit positions and velocities.
void place_part(Scene& scene, const MovablePart& part);

}  // namespace sombrero::studio
