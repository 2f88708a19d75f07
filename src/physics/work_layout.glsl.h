#pragma once

#include "compute/gl/array_layout.glsl.h"

namespace sombrero::gpu {

enum WorkImage { kWorkSumsImage = kFirstOwnImage };
enum WorkSampler { kWorkWeightsSampler, kEarlierBodiesSampler };

}  // namespace sombrero::gpu
