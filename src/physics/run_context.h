#pragma once

#include "compute/array_ops.h"
#include "numerics/force_setup.h"
#include "scene/clock.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero {

/// What the steppers and the modules of a run share. It outlives them all.
struct RunContext {
  /// Its step, accuracy, integrator, drag and direction may change from one step to the next.
  Scene scene;
  Device device = Device::cpu;
  Frame frame = {};
  ForceSetup setup = {};
  std::vector<RigidHalo> halos = {};  // as they were at the start, in the scene's units
  Clock clock = {scene, frame};
  bool steps_are_fixed = true;
  ArrayOps* arrays = nullptr;

  /// The drag rate, in the frame's units.
  [[nodiscard]] double drag() const { return scene.drag * frame.time; }
};

/// Thrown by a stepper or a module that finds that the state is no longer finite.
struct NonFiniteState : std::exception {};

}  // namespace sombrero
