#pragma once

#include "compute/gl/array_layout.glsl.h"
#include "compute/gl/program.h"
#include "numerics/force_setup.h"

namespace sombrero::gpu {

/// Builds the variant of a compute shader that matches this setup. `label` is its name in a profile.
inline gl::Program make_program(std::string_view file, const ForceSetup& setup, std::string label,
                                gl::Macros macros = {}) {
  macros.insert({{"DIM", setup.dimensions},
                 {"NEWTONIAN", static_cast<int>(setup.law.is_newtonian())},
                 {"PERIODIC", static_cast<int>(setup.periodic)}});
  gl::Program program({file}, macros);
  if (!label.empty()) program.label(std::move(label));
  return program;
}

/// `stage` is one of the shader's values of STAGE.
inline gl::Program make_stage(std::string_view file, const ForceSetup& setup, const std::string& stage,
                              std::string label = {}) {
  return make_program(file, setup, std::move(label), {{"STAGE", stage}});
}

/// Sets the uniforms of shaders/gravity/force_law.glsl.
inline gl::Program& set_force_law(gl::Program& program, const ForceLaw& law) {
  return program.set("softening2", law.safe_softening2()).set("power", law.power);
}

/// The buffer that shaders/compute/partial_sums.glsl uses.
struct PartialSums {
  /// Enough to occupy the largest GPUs, which have about 130 multiprocessors of 2,048 threads.
  static constexpr std::size_t kMaxGroups = 1024;

  explicit PartialSums(std::size_t terms, std::size_t sums = 1)
      : groups(std::min(kMaxGroups, divide_up(terms, gl::kGroupSize))), buffer(sums * groups * sizeof(Sum)) {}
  std::size_t groups;
  gl::Buffer buffer;
};

template <class T>
gl::Buffer buffer_with(const std::vector<T>& items) {
  return gl::Buffer(std::max<std::size_t>(items.size(), 1) * sizeof(T),
                    items.empty() ? nullptr : items.data());
}

}  // namespace sombrero::gpu
