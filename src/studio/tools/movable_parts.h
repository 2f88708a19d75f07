#pragma once

// The galaxies, bodies and files of a scene, as things to be placed.

#include "sombrero/core/scene.h"

namespace sombrero::studio {

/// Where a part starts.
struct MovablePart {
  enum class Kind { galaxy, body, file };
  Kind kind;
  std::size_t index;  // in the scene's list of that kind
  std::string name;
  Vec3 position, velocity;
};

/// Empty unless there are several, or one in a host's field, since only then does a place matter. A galaxy
/// with no mass that rests in a host is that host's picture, and is left out. So are lists too long to show.
std::vector<MovablePart> movable_parts(const Scene& scene);

/// If the scene's `orbit` places the part, that gives way to positions and velocities.
void place_part(Scene& scene, const MovablePart& part);

}  // namespace sombrero::studio
