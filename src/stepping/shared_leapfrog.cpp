// The leapfrog with one step for all particles. It works on whole arrays, so it runs on either device.

#include "stepping/leapfrog.h"
#include "stepping/step_criteria.h"

namespace sombrero {
namespace {

class SharedLeapfrog final : public Leapfrog {
 public:
  using Leapfrog::Leapfrog;

 private:
  const BlockSchedule& begin(Store& /*state*/, const Interval& interval, const Array& /*gravity*/) override {
    interval_ = &interval;
    schedule_.begin(interval);
    return schedule_;
  }

  ForceRequest kick_and_drift(Store& state, Array gravity, Progress& /*progress*/) override {
    const double step = schedule_.choose_step([&] { return gravity; });
    const double start = schedule_.now();
    schedule_.advance();
    middle_ = (start + schedule_.now()) / 2;
    const KickFactors factors(context.drag(), *interval_, start, middle_);
    auto [positions, velocities] =
        context.arrays->kick_and_drift(state.positions(), state.velocities(), gravity, factors.scale,
                                       factors.weight * factors.duration, step, context.frame.periodic);
    state.set(kPositions, std::move(positions));
    velocities_ = std::move(velocities);
    gravity = nullptr;  // so that the next evaluation reuses its memory
    return {state.positions()};
  }

  void kick(Store& state, const Array& gravity) override {
    const KickFactors factors(context.drag(), *interval_, middle_, schedule_.now());
    state.set(kVelocities, context.arrays->combine(std::move(velocities_), factors.scale,
                                                   factors.weight * factors.duration, gravity, false));
    monitor.count(context.setup.count, schedule_.level_of(0));
  }

  SharedSchedule schedule_{context};
  const Interval* interval_ = nullptr;
  double middle_ = 0;  // of the present step
  Array velocities_;   // between the two kicks. It has no other owner, so the closing kick works in place
};

}  // namespace

std::unique_ptr<Stepper> make_shared_leapfrog(const StepperInput& input) {
  return std::make_unique<SharedLeapfrog>(input);
}

}  // namespace sombrero
