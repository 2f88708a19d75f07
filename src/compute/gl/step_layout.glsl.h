#pragma once

// The state of a leapfrog on block steps that its force terms and modules read on the device.

#include <cstdint>
#include <glm/vec4.hpp>

namespace sombrero::gpu {

enum StepUniformBlock { kClockBlock };
/// Other passes use the texture units below 16, so these stay bound.
enum StepSampler { kStartsSampler = 16, kDriftsSampler, kGravitySampler, kStackSampler, kKicksSampler };
enum WakeBuffer { kWakeBuffer = 7 };
enum SliceBuffer { kSlicesBuffer };

inline constexpr int kMostPartialSums = 1024;

/// A gap in a list of rows.
inline constexpr std::uint32_t kNoRow = 0xFFFFFFFFU;

/// The present substep. Times are fractions of the interval. Each uvec4 holds the group counts of an indirect
/// dispatch with a thread for each entry of a list, and then the length of that list.
struct StepClock {
  glm::uvec4 due;       // the particles whose steps end now, with gaps. It is empty in an idle substep
  glm::uvec4 opened;    // the last opening kicks, with gaps, followed by those of the woken particles
  glm::uvec4 everyone;  // all the rows, or none in an idle substep
  /// All the rows if a free host is due, and else the active list, in at most kMostPartialSums groups.
  glm::uvec4 for_hosts;

  float now;
  float duration;           // of the interval, in the frame's units. It is negative in a backward run
  float weight;             // of gravity now, as ExpansionFactors::weight_at()
  std::uint32_t first_due;  // in the stack

  float flow_rate;  // the HubbleFlow now, in the frame's units
  float flow_change;
  std::uint32_t rows;
  std::uint32_t free_host_is_due;
};

/// The start of the buffer through which a module wakes particles. A word for each row follows, with the bits
/// of its shortest request, and then the list of the rows that have one.
struct WakeHeader {
  glm::uvec4 woken;  // as in StepClock
  std::uint32_t diverged;
};

}  // namespace sombrero::gpu
