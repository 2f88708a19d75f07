#pragma once

#include "compute/gl/active_set.h"
#include "compute/gl/program.h"
#include "physics/run_context.h"
#include "stepping/block_schedule.h"
#include "stepping/substep_plan.h"

namespace sombrero::gpu {

/// Sets the uniform `weights` of shaders/stepping/schedule.glsl.
void set_weights(gl::Program& program, const Interval& interval);

/// The host's side of the block schedule on the device. Its now() is that of the last whole substep.
///
/// The host learns of a whole substep from a status that is copied before the forces are evaluated, and read
/// after they have been submitted. So the device has that evaluation to do while the host decides what
/// follows.
class DeviceSchedule : public Substeps {
 public:
  /// If `can_wake`, it has room for the gaps that woken particles leave.
  DeviceSchedule(const RunContext& context, bool can_wake);

  [[nodiscard]] std::size_t stack_capacity() const { return stack_capacity_; }
  [[nodiscard]] const gl::Buffer& clock() const { return clock_; }
  [[nodiscard]] const gl::Buffer& wakes() const { return wakes_; }
  void bind() const;

  /// A short substep takes at most `short_capacity` particles. With 0, every substep is whole.
  void restart(const Interval& interval, std::size_t short_capacity);
  /// Submits the advance of the clock, and says in `active` which kind of substep this is.
  void advance(ActiveSet& active);

  struct Counts {
    std::size_t steps = 0;
    int deepest_level = 0;
  };
  /// Call it once the substep's work is submitted. Returns the particles' steps that have become known since
  /// the last call. Throws NonFiniteState if a module has reported one.
  Counts end_substep(const ActiveSet& active);

 private:
  struct Report {
    gl::ReadBack copy{sizeof(StepStatus)};
    std::uint32_t serial = 0;
  };

  void start(Report& report);
  StepStatus read(const Report& report, Counts& counts);

  const RunContext& context_;
  std::size_t rows_, stack_capacity_, short_capacity_ = 0;
  gl::Buffer levels_{sizeof(Schedule)}, clock_{sizeof(StepClock)}, wakes_;
  gl::Program restart_, advance_;
  SubstepPlan plan_;
  std::array<Report, 2> reports_;
  std::uint32_t serial_ = 0;
  std::uint32_t shorts_ = 0;  // submitted since the last whole substep
  std::uint32_t steps_counted_ = 0;
};

}  // namespace sombrero::gpu
