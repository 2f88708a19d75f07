#pragma once

#include <array>

#include "compute/gl/array_layout.glsl.h"
#include "compute/gl/step_layout.glsl.h"

namespace sombrero::gpu {

/// Float32 holds each time exactly down to this level. An interval has 2^24 ticks.
inline constexpr int kDeepestLevel = 24;
inline constexpr int kLevelCount = 25;
/// The terms of the polynomial that gives the expansion's weight.
inline constexpr int kWeightTerms = 7;

enum LeapfrogImage {
  kStartsImage = kFirstOwnImage,
  kDriftsImage,
  kGravityImage,
  kRemaindersImage,
  kKicksImage,
  kStackImage
};
/// The passes that schedule the particles need no bodies and no forces.
enum ScheduleImage { kTicketsInLevelImage = kBodiesImage, kStackPlacesImage };
enum LeapfrogSampler { kGivenPositionsSampler, kGivenVelocitiesSampler, kGivenRemaindersSampler };
enum CriteriaSampler { kModuleForcesSampler = 3, kRowSofteningsSampler, kCuspsSampler };
enum LeapfrogBuffer { kScheduleBuffer, kClockBuffer };

/// What the host learns of a substep, as soon as the clock has advanced. A large substep is the last of an
/// interval, or has too many active particles to be short. Any other is small.
struct StepStatus {
  std::uint32_t serial;
  std::uint32_t tick;
  std::uint32_t is_idle;
  std::uint32_t steps;  // that particles have begun in this interval, modulo 2^32
  int deepest_level;    // of this interval
  std::uint32_t run;    // the small substeps since the last large one
  std::uint32_t longest_run;
  std::uint32_t run_ahead;  // those until the next large one, if no particle changes its level
  std::uint32_t diverged;
  std::uint32_t overflowed;
};

/// The rows lie in a stack, sorted by level with the deepest on top, so the active ones are at the top.
struct Schedule {
  StepStatus status;
  int shallowest;  // of the levels whose steps end now, or kLevelCount in an idle substep
  std::array<std::uint32_t, kLevelCount> joining;    // the rows that have chosen each level in this substep
  std::array<std::uint32_t, kLevelCount + 1> first;  // where each level starts, and then the stack's height
};

}  // namespace sombrero::gpu
