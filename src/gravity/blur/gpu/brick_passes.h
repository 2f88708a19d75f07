#pragma once

#include "compute/gl/shader_setup.h"
#include "compute/gl/sort.h"
#include "gravity/blur/gpu/brick_layout.glsl.h"
#include "gravity/blur/pyramid.h"

namespace sombrero::gpu {

/// The blur pyramid's buffers and dispatches. Everything that depends on the particles is decided on the
/// device.
class BrickPasses {
 public:
  /// The setup must have passed through pyramid::with_smallest_softening().
  explicit BrickPasses(const ForceSetup& setup);

  void set_plan(pyramid::Plan plan);
  [[nodiscard]] const pyramid::Plan& plan() const { return plan_; }
  /// Grows the buffers that an evaluation nearly filled, within the device's limits. Returns whether a buffer
  /// that overflowed has grown.
  bool make_room(const PyramidStatus& status);

  /// Runs one evaluation, with at most `levels` levels. Heavy bodies are treated as massless.
  void run(int levels, std::uint32_t serial);
  /// The number of particles that an evaluation processed, counted once for each pass.
  [[nodiscard]] std::size_t visits_in(const PyramidStatus& status) const;
  /// A PyramidWork, which starts with its status.
  [[nodiscard]] const gl::Buffer& work() const { return work_; }

 private:
  /// One round of the counting sort, which covers `depth` levels from `level` on.
  struct Round {
    int level;
    int depth;
  };

  [[nodiscard]] std::vector<Round> rounds_for(int levels) const;
  [[nodiscard]] std::array<gl::Program*, 10> pyramid_programs();
  void bind();
  /// `offset` is that of the Queue in PyramidWork.
  void run_queue(gl::Program& program, std::size_t offset) const;
  void tally_on_root(int depth);
  void tally_on_bricks(const Round& round, const Round& last);
  void build_pyramid(int levels, std::uint32_t serial);
  void deposit(int first_level, int end_level);
  void descend(int levels);

  ForceSetup setup_;
  pyramid::Refinement rules_;
  pyramid::Plan plan_;
  std::size_t nodes_;
  int root_depth_;
  std::size_t slices_;
  std::vector<float> softness_by_class_;  // empty if all particles have the same softening
  bool has_last_order_ = false;
  std::size_t brick_capacity_ = 0, counter_capacity_ = 0, tile_capacity_ = 0, field_capacity_ = 0;
  gl::TexelBuffer sorted_, order_, last_order_, tickets_, fields_, counters_;
  gl::TexelBuffer softness_, sorted_softness_;  // the bits of floats
  Scan scan_;
  gl::Buffer work_, weights_, bricks_, jobs_, masses_, far_kernel_;
  gl::Program tally_root_, tally_bricks_, scatter_, outside_, scan_bricks_;
  gl::Program make_root_, survey_, split_, open_, activate_, deposit_, gather_, far_, field_, pairs_;
};

}  // namespace sombrero::gpu
