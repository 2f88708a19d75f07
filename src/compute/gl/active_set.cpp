#include "compute/gl/active_set.h"

#include "compute/gl/active_slices.h"
#include "sombrero/core/vectors.h"

namespace sombrero::gpu {

void ActiveSet::run(const gl::Program& program, std::size_t offset) const {
  clock->bind_indirect();
  program.run_indirect(offset);
}

std::size_t ActiveSlices::plan(const ActiveSet& active, std::size_t per_slice, std::size_t per_group,
                               std::size_t layers) {
  constexpr std::size_t kSpare = 256;  // slices, so that a changing size rarely allocates
  constexpr std::size_t kBytes = 2 * sizeof(glm::uvec4);
  const std::size_t slices = divide_up(active.most_active, per_slice);
  if (commands_.size() < slices * kBytes) commands_ = gl::Buffer((2 * slices + kSpare) * kBytes);
  commands_.bind(kSlicesBuffer);
  plan_.set("slices", slices).set("per_slice", per_slice).set("per_group", per_group).set("layers", layers);
  plan_.run_threads(slices);
  return slices;
}

}  // namespace sombrero::gpu
