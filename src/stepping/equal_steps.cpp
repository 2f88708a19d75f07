#include "stepping/equal_steps.h"

#include "gravity/softenings.h"
#include "stepping/block_schedule.h"

namespace sombrero {
namespace {

class EqualSteps : public Stepper {
 public:
  explicit EqualSteps(const StepperInput& input)
      : forces_(input.forces), frame_(input.frame), count_(input.setup.count) {}

  Phase advance(const Phase& now, double length, const Scene& scene, Progress& progress) override {
    return advance_part(now, length, {0, 1}, scene, progress);
  }

  const Array& accelerations(const Phase& now, Progress& progress) override {
    return evaluate(now.positions, now.time, progress);
  }
  void forget_accelerations() override { accelerations_ = nullptr; }

  // Accelerations that were found before a solver's memory changed cannot be found again.
  void save(const Phase& now, SolverState& state) override {
    if (!state.memory.empty() && are_from_last_step_ && has_accelerations_at(now.positions))
      state.accelerations = forces_.arrays().copy_of(accelerations_);
  }

  void resume(const Phase& now, const SolverState& state) override {
    if (state.accelerations.size() != state.positions.size()) return;
    evaluated_at_ = now.positions;
    accelerations_ = forces_.arrays().upload(state.accelerations);
    are_from_last_step_ = true;
  }

 protected:
  /// `span` is the part of the whole step that this one takes.
  Phase advance_part(const Phase& now, double length, std::array<double, 2> span, const Scene& scene,
                     Progress& progress) {
    const double middle = (span[0] + span[1]) / 2;
    EquationsOfMotion equations(
        forces_.arrays(),
        [&](const Array& positions, double time) -> const Array& {
          return evaluate(positions, time, progress);
        },
        frame_.periodic, scene.drag* frame_.time,
        {stretch_.mean_weight(span[0], middle), stretch_.mean_weight(middle, span[1])});
    Phase next = integrate(scene.integrator, equations, now, length);
    forces_.solver().end_step();
    are_from_last_step_ = true;
    note_part(count_, 0);
    return next;
  }

 private:
  [[nodiscard]] bool has_accelerations_at(const Array& positions) const {
    return accelerations_ && positions == evaluated_at_;
  }

  /// Remembered for the last positions, so that leapfrog's closing kick serves the next step's opening one.
  const Array& evaluate(const Array& positions, double time, Progress& progress) {
    if (has_accelerations_at(positions)) return accelerations_;
    accelerations_ = nullptr;  // first, so that its memory serves again
    evaluated_at_ = positions;
    are_from_last_step_ = false;
    return accelerations_ = forces_.evaluate({positions, time}, progress);
  }

  ForceSum& forces_;
  Frame frame_;
  std::size_t count_;
  Array evaluated_at_;
  Array accelerations_;
  bool are_from_last_step_ = false;
};

class SharedSteps final : public EqualSteps {
 public:
  explicit SharedSteps(const StepperInput& input)
      : EqualSteps(input),
        arrays_(input.forces.arrays()),
        particles_(input.setup.count),
        softening_(length_for_steps(least_softening(input.setup))) {}

  Phase advance(const Phase& now, double length, const Scene& scene, Progress& progress) override {
    constexpr int kDeepest = 16;  // float32 would lose the drifts of a shorter step
    const double accuracy = step_accuracy_of(scene, particles_);
    Phase next = now;
    for (BlockSchedule schedule(1, length, kDeepest); !schedule.has_ended(); schedule.advance()) {
      progress.report(schedule.now());
      if (schedule.now() > 0) show([&] { return arrays_.wait(), next.positions; });
      const double pull = stretch_.weight_at(schedule.now()) * arrays_.longest(accelerations(next, progress));
      schedule.choose(0, std::sqrt(2 * accuracy * softening_ / pull));
      next = advance_part(next, schedule.step_of(0), {schedule.now(), schedule.end_of(0)}, scene, progress);
      note_part(0, schedule.level_of(0));
    }
    return next;
  }

 private:
  ArrayOps& arrays_;
  std::size_t particles_;
  double softening_;
};

}  // namespace

std::unique_ptr<Stepper> make_equal_steps(const StepperInput& input) {
  return std::make_unique<EqualSteps>(input);
}

std::unique_ptr<Stepper> make_shared_steps(const StepperInput& input) {
  return std::make_unique<SharedSteps>(input);
}

}  // namespace sombrero
