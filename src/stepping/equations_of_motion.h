#pragma once

#include <array>

#include "compute/array_ops.h"

namespace sombrero {

struct FineState;
struct GasState;
struct Particles;

/// A point in phase space, in the frame's units.
struct Phase {
  Array positions;
  Array velocities;
  double time = 0;
  std::shared_ptr<const FineState> fine = {};  // null unless the stepper needs it
  // Both are null unless gas flows. The constant columns change as stars are born.
  std::shared_ptr<const GasState> gas = {};
  std::shared_ptr<const Particles> columns = {};
  // As Simulation has them, in the scene's units. The Propagator keeps them, and steppers need not.
  double expansion_work = 0;
  double work = 0;
  double massless_work = 0;
};

/// What multiplies the velocity in a kick of length h, and what the acceleration.
std::pair<double, double> kick_factors(double drag, double h);

/// dx/dt = v and dv/dt = a(x, t) - drag v, in the form that core/integrators.h steps. Time is a position
/// whose slope is 1.
class EquationsOfMotion {
 public:
  using Accelerations = std::function<const Array&(const Array& positions, double time)>;

  /// `weights` multiply the acceleration in leapfrog's opening and closing kicks.
  EquationsOfMotion(ArrayArithmetic& arrays, Accelerations accelerations, bool periodic, double drag,
                    std::array<double, 2> weights = {1, 1})
      : arrays_(arrays),
        accelerations_(std::move(accelerations)),
        periodic_(periodic),
        drag_(drag),
        weights_(weights) {}

  Phase slope(const Phase& y);
  Phase add(Phase y, double h, const Phase& k);
  Phase kick(Phase y, double h);
  Phase drift(Phase y, double h);
  Phase kick_and_drift(Phase y, double kick, double drift);

 private:
  ArrayArithmetic& arrays_;
  Accelerations accelerations_;
  bool periodic_;
  double drag_;
  std::array<double, 2> weights_;
};

}  // namespace sombrero
