#pragma once

#include "stepping/block_schedule.h"
#include "stepping/stepper.h"

namespace sombrero {

/// What the leapfrogs on block steps share.
class BlockSteps : public Stepper {
 public:
  explicit BlockSteps(const StepperInput& input)
      : forces_(input.forces), frame_(input.frame), setup_(input.setup) {}

  const Array& accelerations(const Phase& now, Progress& progress) override {
    if (accelerations_ && evaluated_at_ == now.positions) return accelerations_;
    accelerations_ = nullptr;
    evaluated_at_ = now.positions;
    ForceRequest request{now.positions, now.time};
    if (now.fine) request.fine = [&](std::size_t row) { return now.fine->positions[row]; };
    return accelerations_ = forces_.evaluate(request, progress);
  }
  void forget_accelerations() override { accelerations_ = nullptr; }

 protected:
  /// The solver builds on its last whole evaluation, so if a step is cut short, that must be done again.
  Array take_accelerations(const Phase& now, Progress& progress) {
    accelerations(now, progress);
    return std::exchange(accelerations_, nullptr);
  }
  void keep_accelerations(Array positions, Array pulls) {
    evaluated_at_ = std::move(positions);
    accelerations_ = std::move(pulls);
  }

  /// The gravity on those that are active.
  Array evaluate(const Array& positions, double time, const BlockSchedule& schedule, Progress& progress,
                 FinePositions fine = {}) {
    return forces_.evaluate(
        {.sources = positions,
         .time = time,
         .active = schedule.active().first(schedule.has_ended() ? 0 : schedule.active().size()),
         .fine = std::move(fine)},
        progress);
  }
  void end_part(const BlockSchedule& schedule, const Array& positions, Progress& progress) {
    note_part(schedule.active().size(), schedule.level_of(schedule.active()[0]));
    progress.report(schedule.now());
    if (!schedule.has_ended()) show([&] { return positions; });
  }

  ForceSum& forces_;
  Frame frame_;
  ForceSetup setup_;

 private:
  Array evaluated_at_;
  Array accelerations_;
};

}  // namespace sombrero
