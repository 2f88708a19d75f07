// The Euler and Runge-Kutta schemes of core/integrators.h, for dx/dt = v and dv/dt = a(x, t) - drag v. All
// particles share one step.

#include "stepping/leapfrog.h"
#include "stepping/step_criteria.h"

namespace sombrero {
namespace {

/// A point in phase space. Time counts as a position whose slope is 1.
struct PhasePoint {
  Array positions;
  Array velocities;
  double time = 0;
};

class Classical final : public Stepper {
 public:
  using Stepper::Stepper;

  void advance(Store& state, const Interval& interval, Progress& progress) override {
    progress_ = &progress;
    PhasePoint y{state.positions(), state.velocities(), interval.start};
    for (schedule_.begin(interval); !schedule_.has_ended(); schedule_.advance()) {
      if (!context.steps_are_fixed) progress.report(schedule_.now());
      if (schedule_.now() > 0) monitor.show([&] { return context.arrays->wait(), y.positions; });
      y = integrate(context.scene.integrator, *this, y, schedule_.choose_step([&] { return gravity_at(y); }));
      forces.solver().end_step();
      monitor.count(context.setup.count, schedule_.level_of(0));
    }
    state.set(kPositions, std::move(y.positions));
    state.set(kVelocities, std::move(y.velocities));
  }

  // The operations that integrate() needs.

  PhasePoint slope(const PhasePoint& y) {
    const Array& gravity = gravity_at(y);
    const double drag = context.drag();
    return {y.velocities,
            drag == 0 ? gravity : context.arrays->combine(gravity, 1, -drag, y.velocities, false), 1};
  }
  PhasePoint add(PhasePoint y, double h, const PhasePoint& k) {
    return {context.arrays->combine(std::move(y.positions), 1, h, k.positions, context.frame.periodic),
            context.arrays->combine(std::move(y.velocities), 1, h, k.velocities, false), y.time + h * k.time};
  }
  PhasePoint kick(PhasePoint y, double h) {
    const KickFactors factors(context.drag(), h);
    const Array& gravity = gravity_at(y);
    y.velocities =
        context.arrays->combine(std::move(y.velocities), factors.scale, factors.duration, gravity, false);
    return y;
  }
  /// A GPU does both in one pass.
  PhasePoint kick_and_drift(const PhasePoint& y, double kick, double drift) {
    const KickFactors factors(context.drag(), kick);
    auto [positions, velocities] =
        context.arrays->kick_and_drift(y.positions, y.velocities, gravity_at(y), factors.scale,
                                       factors.duration, drift, context.frame.periodic);
    return {std::move(positions), std::move(velocities), y.time + drift};
  }
  PhasePoint drift(PhasePoint y, double h) {
    y.positions = context.arrays->combine(std::move(y.positions), 1, h, y.velocities, context.frame.periodic);
    y.time += h;
    return y;
  }

 private:
  const Array& gravity_at(const PhasePoint& y) { return evaluate({y.positions, y.time}, *progress_); }

  SharedSchedule schedule_{context};
  Progress* progress_ = nullptr;
};

}  // namespace

std::unique_ptr<Stepper> make_classical(const StepperInput& input) {
  return std::make_unique<Classical>(input);
}

}  // namespace sombrero
