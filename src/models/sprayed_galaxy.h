#pragma once

// Turns a generated galaxy into the progenitor of a sprayed stream.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero::models {

/// The scene to generate, in which no particles are spent on a sprayed galaxy's dark halo. Throws InputError,
/// naming the keys, for a galaxy that cannot be sprayed.
Scene scene_to_spray(Scene scene);

/// Moves the galaxy's whole mass into one rigid sphere at `centre`, and gives its stars release times, on a
/// clock that starts at 0.
void make_progenitor(const Scene& scene, std::size_t galaxy, const Vec3& centre, const Vec3& velocity,
                     Snapshot& snapshot);

}  // namespace sombrero::models
