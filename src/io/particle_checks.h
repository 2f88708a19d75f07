#pragma once

// The checks that every reader applies. Errors are InputError, and start with the file's name or a location
// in it.

#include "numerics/force_setup.h"
#include "sombrero/core/particles.h"

namespace sombrero::io {

/// Products of three such numbers, as in the kinetic energy, still fit a float64.
inline constexpr double kLargestValue = 1e90;

/// False for NaN.
inline bool is_usable(double value) { return std::abs(value) <= kLargestValue; }
inline bool is_usable(const Vec3& value) {
  return is_usable(value.x) && is_usable(value.y) && is_usable(value.z);
}

/// Requires at least one particle, and enough memory to run them. Call it before allocating the particles.
void check_count(std::uint64_t count, std::string_view name);

/// Values must be usable, and masses not negative.
void check_values(const Particles& particles, IndexRange range, std::string_view location);

void check_time(double time, std::string_view name);

}  // namespace sombrero::io
