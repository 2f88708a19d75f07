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
  glm::vec4 centre_and_mass;  // at the time of the formulas. A free host's centre is in the particles' array
  glm::vec3 velocity;
  float compactness;
  int body;  // as in Host, or -1
  std::array<float, 3> padding;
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
