#pragma once

#include "compute/gl/array_layout.glsl.h"

namespace sombrero::gpu {

enum HeavyBodyBuffer { kHeavyBodiesBuffer = kFirstBufferAfterParts, kEwaldTableBuffer };
enum HeavyBodySampler { kHalfSoftening2Sampler };

/// Intervals along each axis of the Ewald correction table, which spans half the box.
inline constexpr int kEwaldTableIntervals = 24;

}  // namespace sombrero::gpu
