#pragma once

#include <memory>
#include <span>

#include "gravity/solver_base.h"
#include "numerics/force_setup.h"
#include "sombrero/core/progress.h"

namespace sombrero::gpu {

/// A force method in compute shaders. It needs the same current OpenGL context for its whole lifetime.
class Solver : public SolverBase {
 public:
  /// Bodies are bound at kBodiesImage and forces at kForcesImage. May return before the work is done.
  virtual void solve(Progress& progress) = 0;
};

}  // namespace sombrero::gpu
