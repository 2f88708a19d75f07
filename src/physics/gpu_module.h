#pragma once

// The interface of a module that adds forces within the leapfrog on a GPU.

#include "compute/gl/active_slices.h"
#include "physics/module.h"

namespace sombrero::gpu {

/// The leapfrog's particles during one interval. A module's hooks may change any binding but the set's own.
struct ParticleSteps : ActiveSet {
  const Interval* interval = nullptr;
  /// RGBA32F, by row: the module's acceleration, and in w the longest step. begin_steps() writes every row,
  /// with 0 and 1e30 for those that feel no such force, and compute_forces() renews the active rows.
  const gl::TexelBuffer* module_forces = nullptr;
  /// Bind it at kWakeBuffer for shaders/physics/wake.glsl.
  const gl::Buffer* wakes = nullptr;
};

/// The leapfrog calls these hooks in place of those that take the CPU's ParticleSteps. They only submit work.
class ForceModule : public Module {
 public:
  using Module::Module;

  /// Every path starts and ends at time 0, and all the particles are active.
  virtual void begin_device_steps(Store& state, const ParticleSteps& steps) = 0;
  /// Called in each substep, after the clock has advanced. opened_row() lists the particles whose paths have
  /// changed since the last call. The module gives its own variables the same opening kicks, and then
  /// computes the forces on the active particles and gives them the closing kick, of half their step. The
  /// paths are not yet closed: a particle is active if its step ends at clock.now and the substep is not
  /// idle.
  virtual void compute_device_forces(const ParticleSteps& steps, Progress& progress) = 0;
  /// The store has its final positions and velocities, and no one else owns the velocities.
  virtual void end_device_steps(Store& state, const ParticleSteps& steps) = 0;
};

}  // namespace sombrero::gpu
