#pragma once

#include "compute/gl/active_set.h"
#include "compute/gl/program.h"

namespace sombrero::gpu {

/// Divides costly work on the active list among several dispatches, so that none meets the driver's watchdog.
/// Slices past the end of the list launch no groups.
class ActiveSlices {
 public:
  /// Slice s starts at entry s * `per_slice`. A group takes `per_group` entries, and a slice has at most
  /// 65,535 groups, along x. Returns the number of slices. It rebinds storage block kSlicesBuffer.
  std::size_t plan(const ActiveSet& active, std::size_t per_slice, std::size_t per_group,
                   std::size_t layers = 1);
  void run(const gl::Program& program, std::size_t slice) const { dispatch(program, 2 * slice); }
  /// Repeats the slice's groups along y, once for each layer.
  void run_layers(const gl::Program& program, std::size_t slice) const { dispatch(program, 2 * slice + 1); }

 private:
  void dispatch(const gl::Program& program, std::size_t command) const {
    commands_.bind_indirect();
    program.run_indirect(command * sizeof(glm::uvec4));
  }

  gl::Program plan_{{"compute/active_slices.comp"}};
  gl::Buffer commands_;
};

}  // namespace sombrero::gpu
