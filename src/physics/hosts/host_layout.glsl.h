#pragma once

#include <array>
#include <cstddef>

#include "compute/gl/array_layout.glsl.h"
#include "numerics/host_formulas.glsl.h"

namespace sombrero::gpu {

enum HostBuffer {
  kHostsBuffer = kFirstBufferAfterParts,
  kFormulasBuffer,
  kTablesBuffer,
  kBodySofteningsBuffer
};

/// What the shaders need of a Host, beside its formula.
struct HostRecord {
  glm::vec4 centre_and_mass;  // a free host's centre is in the particles' array instead
  float compactness;
  float pattern_speed;
  std::array<float, 2> padding;
};

#ifdef __cplusplus
/// A formulas::Formula as the shaders see it.
struct alignas(16) Float32Formula {
  std::array<float, offsetof(formulas::Formula, kind) / sizeof(double)> reals;
  int kind;
  int is_turned;
  int table;
};
#endif

}  // namespace sombrero::gpu
