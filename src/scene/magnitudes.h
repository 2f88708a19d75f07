#pragma once

// Values that are within their keys' ranges, yet too large or too small to compute with. Errors are
// InputError, and name the key.

#include "sombrero/core/frame.h"
#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// Products of three such numbers still fit a float64.
inline constexpr double kLargestSetting = 1e90;

/// The dt of a scene that takes no step, so that none is fitted or warned of.
inline constexpr double kNoStep = std::numeric_limits<double>::min();

/// Each setting on its own. A long step or a far cutoff passes, since either can mean "no limit".
void require_usable_magnitudes(const Scene& scene);

/// What was built from the scene must be finite, and within what a particle file may hold.
void require_usable_start(const Scene& scene, const Snapshot& start);

/// The solvers' float32 must hold the start and its first step. `scene` is `given` with its softening and
/// step fitted.
void require_solvers_range(const Scene& given, const Scene& scene, const Snapshot& start);

/// A step of this length, taken in parts, must not need so many that it never ends. Only a scene with an
/// extreme value is refused, since an ordinary one may be meant to take long.
void require_finite_work(const Scene& scene, const Frame& frame, std::span<const RigidHalo> halos,
                         double step);

/// For a handler of any failure to start a scene. If the scene has a value far outside astronomy's range that
/// the message does not name, throws InputError with both. Else it throws the failure again.
[[noreturn]] void rethrow_naming_extreme(const Scene& scene);

}  // namespace sombrero
