#pragma once

#include <cstdint>

#include "compute/gl/array_layout.glsl.h"

namespace sombrero::gpu {

enum OrbitImage { kOrbitClocksImage = kForcesImage, kOrbitVelocitiesImage };
enum OrbitSampler { kStartPositionsSampler, kStartVelocitiesSampler };
enum OrbitBuffer { kOrbitCountsBuffer = kPartsBuffer };

/// What one dispatch of rkn8.comp reports.
struct OrbitCounts {
  std::uint32_t serial;
  std::uint32_t unfinished;  // 1 if any orbit has yet to reach the end
  std::uint32_t steps;
};

}  // namespace sombrero::gpu
