#pragma once

// The times of a scene whose parts are given where they are today, and which starts `age` earlier.

#include "sombrero/core/scene.h"

namespace sombrero {

/// What the clock reads at the start of a generated scene.
inline double time_of_start(const Scene& scene) { return scene.start_time.value_or(0 - scene.age); }

/// The time at which the parts are where the scene's keys put them. With an age, that is today.
inline double time_of_places(const Scene& scene) { return time_of_start(scene) + scene.age; }

}  // namespace sombrero
