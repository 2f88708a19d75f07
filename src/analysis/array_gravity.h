#pragma once

// Gravity for arrays that a caller owns, with no Simulation and no float64 copy in between.

#include "engine/run_start.h"

namespace sombrero {

/// Rows of one to three numbers, in any layout.
struct StridedRows {
  const void* first = nullptr;
  bool is_float32 = false;  // or float64
  std::size_t size = 0;
  int columns = 1;
  std::ptrdiff_t row_stride = 1, column_stride = 1;  // in numbers

  /// Missing columns are 0.
  [[nodiscard]] Vec3 operator[](std::size_t row) const {
    const auto number = [&](int column) -> double {
      if (column >= columns) return 0;
      const std::ptrdiff_t place = static_cast<std::ptrdiff_t>(row) * row_stride + column * column_stride;
      return is_float32 ? static_cast<const float*>(first)[place] : static_cast<const double*>(first)[place];
    };
    return {number(0), number(1), number(2)};
  }
};

struct GravityArrays {
  StridedRows position;
  StridedRows mass;
  std::optional<StridedRows> points;  // massless; without them, the particles are the targets
  /// The results: one row for each target, with a number for each of the scene's axes, and one potential.
  std::span<double> acceleration, potential;
};

/// The particles' own gravity under the scene's law, method and box; its softening must be given. It warns
/// if the forces are far off the exact sum. Throws InputError.
void find_gravity(Scene scene, const GravityArrays& arrays, const Say& say, Progress& progress);

}  // namespace sombrero
