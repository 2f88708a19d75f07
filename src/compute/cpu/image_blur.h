#pragma once

#include <span>

namespace sombrero::cpu {

/// A square or cubic image, with x varying fastest.
struct ImageShape {
  int dimensions;
  int side;
  bool periodic;  // otherwise the image is zero outside
};

/// Blurs along one axis with symmetric taps, given from the centre outwards:
///   to[i] = sum_k taps[|k|] from[i + k].
void blur_axis(const ImageShape& shape, int axis, std::span<const float> taps, const float* from, float* to);

}  // namespace sombrero::cpu
