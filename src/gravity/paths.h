#pragma once

// What a stepper tells a solver about the particles that are in the middle of their steps, so that a short
// step need not move them. Values are in the frame's units, and times are fractions of the interval.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// A particle's straight path during its present step.
struct Drift {
  Record start;     // the position where the step began, and the mass
  Record velocity;  // after the opening kick. The fourth float is the time at which the step began

  [[nodiscard]] float age(float now, float length) const { return length * (now - velocity.w); }
  [[nodiscard]] Record position_after(float duration) const {
    return start + velocity * (Record(1, 1, 1, 0) * duration);
  }
};

/// Particles are indexed by slot, which is the stepper's own order.
struct Paths {
  /// The particles that share a step length. Their paths hold until that step ends, unless they are woken.
  struct Level {
    int number;
    double end;
    std::span<const std::uint32_t> slots;
  };

  std::span<const Drift> drifts;
  std::span<const std::uint32_t> rows;  // of each slot, or empty if slots are rows
  float now = 0;
  float length = 0;           // of the interval
  int shallowest_active = 0;  // level k divides the interval into 2^k steps
  /// The levels whose steps do not end now, longest step first. None is empty.
  std::vector<Level> inactive;
  std::size_t wakeable = 0;  // only this many of the first slots can be woken
  /// Every slot that has been moved to a shorter step, and so to another path, since the interval began.
  std::vector<std::uint32_t> woken;
  /// Writes the present position of every particle to the request's sources.
  std::function<void()> drift_all;

  [[nodiscard]] std::uint32_t row_of(std::size_t slot) const { return rows.empty() ? slot : rows[slot]; }
};

}  // namespace sombrero
