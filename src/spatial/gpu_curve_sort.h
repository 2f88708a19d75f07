#pragma once

#include "compute/gl/sort.h"

namespace sombrero::gpu {

/// Orders points along a Hilbert curve on the device, with no wait and no allocation. It needs no bounds: the
/// curve covers the periodic box, or else all space on a scale that grows with the distance from the origin.
/// Its cells are about 3e-4 (1 + r) wide at a distance r, in the frame's units.
class CurveSort {
 public:
  CurveSort(std::size_t capacity, int dimensions, bool periodic);

  /// Returns the indices of the first `count` points in that order, as R32UI, valid until the next call.
  /// Points with a negative w come last. It rebinds the image units of sort_layout.glsl.h.
  const gl::TexelBuffer& sort(const gl::TexelBuffer& points, std::size_t count);

 private:
  int dimensions_;
  RadixSort sort_;
  gl::Program keys_;
};

}  // namespace sombrero::gpu
