#pragma once

#include <cstddef>

#include "compute/gl/step_layout.glsl.h"

namespace sombrero::gl {
class Buffer;
class Program;
class TexelBuffer;
}  // namespace sombrero::gl

namespace sombrero::gpu {

/// The particles of a leapfrog on block steps, by row, during one substep. Shaders read it through
/// shaders/compute/active_set.glsl, and it stays bound while a force term or a module runs.
///
/// The device chooses each substep's time and its active particles, and the host knows neither. A substep is
/// whole or short. A whole one advances to the next time at which a step ends, and drifts all the particles
/// there. A short one does so only if few are active then, and drifts none. Otherwise it is idle: the time
/// stands still, and no particle is active. The last substep of an interval is always whole.
struct ActiveSet {
  const gl::Buffer* clock = nullptr;  // a StepClock
  bool is_whole = true;
  /// The active list is no longer than this, with its gaps.
  std::size_t most_active = 0;
  /// Where the last whole substep left the particles, or where the interval began.
  const gl::TexelBuffer* positions = nullptr;

  // Each of these dispatches kGroupSize threads a group, and at least one thread for each entry of a list.
  void run_on_active(const gl::Program& program) const { run(program, offsetof(StepClock, due)); }
  void run_on_opened(const gl::Program& program) const { run(program, offsetof(StepClock, opened)); }
  /// For each row, unless the substep is idle.
  void run_on_everyone(const gl::Program& program) const { run(program, offsetof(StepClock, everyone)); }
  /// Fewer threads, which stride over the rows that the hosts must visit.
  void run_for_hosts(const gl::Program& program) const { run(program, offsetof(StepClock, for_hosts)); }

 private:
  void run(const gl::Program& program, std::size_t offset) const;
};

}  // namespace sombrero::gpu
