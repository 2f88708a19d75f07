#pragma once

// What every reader refuses. Errors are InputError, and start with the file's name or the place in it.

#include "sombrero/core/force_setup.h"
#include "sombrero/core/particles.h"

namespace sombrero::io {

/// Products of three such numbers, as in the kinetic energy, still fit a float64.
inline constexpr double kLargestValue = 1e90;

/// False when it is not a number.
inline bool is_usable(double value) { return std::abs(value) <= kLargestValue; }
inline bool is_usable(const Vec3& value) {
  return is_usable(value.x) && is_usable(value.y) && is_usable(value.z);
}

/// There must be some particles, and memory to run them. Call it before allocating any.
void check_count(std::uint64_t count, std::string_view name);

/// Values must be usable, and masses not negative.
void check_values(const Particles& particles, IndexRange range, std::string_view place);

void check_time(double time, std::string_view name);

}  // namespace sombrero::io
