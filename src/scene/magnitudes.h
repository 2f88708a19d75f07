#pragma once

// Values that are within their keys' ranges, yet too large or too small to compute with. Errors are
// InputError, and name the key.

#include "scene/frame.h"
#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// Products of three such numbers still fit a float64.
inline constexpr double kLargestSetting = 1e90;

/// The dt of a scene that is never stepped, so that no step is fitted or warned about.
inline constexpr double kNoStep = std::numeric_limits<double>::min();

/// For a command that only looks at the start. Rewinding by an age still needs the real step.
inline void skip_fitting_of_step(Scene& scene) {
  if (scene.age == 0) scene.dt = kNoStep;
}

/// Checks each setting separately. A long step or a large cutoff passes, since either can mean "no limit".
void require_usable_magnitudes(const Scene& scene);

/// The generated particles and halos must be finite, and within the range that a particle file may hold.
void require_usable_start(const Scene& scene, const Snapshot& start);

/// The initial state and its first step must fit the solvers' float32. `scene` is `given` with its softening
/// and step fitted.
void require_solvers_range(const Scene& given, const Scene& scene, const Snapshot& start);

/// A step of this length must not need so many substeps that it never ends. Only a scene with an extreme
/// value is rejected, since an ordinary one may be meant to take long.
void require_finite_work(const Scene& scene, const Frame& frame, std::span<const RigidHalo> halos,
                         double step);

/// Call it in a handler for any failure to start a scene. If the scene has a value far outside astronomy's
/// range that the message does not name, throws InputError with both. Otherwise it rethrows the failure.
[[noreturn]] void rethrow_naming_extreme(const Scene& scene);

}  // namespace sombrero
