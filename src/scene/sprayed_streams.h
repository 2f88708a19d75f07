#pragma once

// Particle spray. A sprayed galaxy is a rigid sphere with massless stars. It carries each star along until
// that star's release time, and then starts it on an orbit of its own near a Lagrange point.

#include <algorithm>

#include "scene/fields.h"

namespace sombrero {

/// On the scene's clock.
inline constexpr ParticleField kReleaseTime{"release_time", "ReleaseTime", {.time = 1}};

inline bool is_sprayed(const Galaxy& galaxy) { return galaxy.stream.model == StreamModel::spray; }
inline bool has_spray(const Scene& scene) { return std::ranges::any_of(scene.galaxies, is_sprayed); }

}  // namespace sombrero
