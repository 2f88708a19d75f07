#pragma once

#include "sombrero/core/force_setup.h"
#include "sombrero/gl/program.h"

namespace sombrero::gpu {

/// A compute shader's variant for this setup and stage, with the uniforms that many of them share.
inline gl::Program make_program(std::string_view file, const ForceSetup& setup, gl::Macros macros = {}) {
  macros.insert(
      {{"DIM", setup.dimensions}, {"NEWTONIAN", setup.law.is_newtonian()}, {"PERIODIC", setup.periodic}});
  gl::Program program({file}, macros);
  program.set("count", setup.count)
      .set("periodic", static_cast<int>(setup.periodic))
      .set("total_mass", setup.total_mass);
  program.set("softening2", setup.law.safe_softening2()).set("power", setup.law.power);
  return program;
}

inline gl::Program make_stage(std::string_view file, const ForceSetup& setup, int stage) {
  return make_program(file, setup, {{"STAGE", stage}});
}

/// The buffer behind shaders/partial_sums.glsl.
struct PartialSums {
  explicit PartialSums(std::size_t terms)
      : groups(std::min(gl::kGroupSize, divide_up(terms, gl::kGroupSize))),
        buffer(groups * sizeof(glm::dvec4)) {}
  std::size_t groups;
  gl::Buffer buffer;
};

}  // namespace sombrero::gpu
