#pragma once

// The kick-drift-kick leapfrog on block steps (Quinn et al. 1997; Springel 2005). For a particle with step h:
//   v += a h / 2,   x += v h,   v += a(x) h / 2.
// Forces are computed only for the particles whose steps end, from all particles at their drifted positions.
// A fixed step is the case of one level.

#include "stepping/block_schedule.h"
#include "stepping/stepper.h"

namespace sombrero {

/// A kick is v = scale v + duration (weight g + f), for gravity g and any other acceleration f. With drag,
/// that is the exact solution for a constant acceleration, so no drag is too strong for the step.
struct KickFactors {
  double scale = 1;
  double duration = 0;
  double weight = 1;

  KickFactors() = default;
  KickFactors(double drag, double length)
      : scale(drag == 0 ? 1 : std::exp(-drag * length)),
        duration(drag == 0 ? length : -std::expm1(-drag * length) / drag) {}
  /// From one fraction of an interval to another.
  KickFactors(double drag, const Interval& interval, double from, double to)
      : KickFactors(drag, (to - from) * interval.length) {
    weight = interval.expansion.mean_weight(from, to);
  }
};

/// The sequence of the scheme. A subclass holds the particles: as whole arrays on either device, or one by
/// one.
class Leapfrog : public Stepper {
 public:
  using Stepper::Stepper;

  void advance(Store& state, const Interval& interval, Progress& progress) final {
    // A solver builds on its last evaluation for all particles, which must be repeated if this step fails.
    Array gravity = accelerations(state, interval.start, progress);
    forget_accelerations();
    const Substeps& schedule = begin(state, interval, gravity);
    while (!schedule.has_ended()) {
      const double before = schedule.now();
      if (!context.steps_are_fixed) progress.report(before);
      ForceRequest request = kick_and_drift(state, std::move(gravity), progress);
      // Where a GPU keeps the schedule, its clock counts from the interval's start.
      request.time = interval.start + (request.on_device != nullptr ? 0 : schedule.now() * interval.length);
      gravity = gravity_for(request, progress);
      kick(state, gravity);

      if (request.on_device != nullptr ? schedule.has_ended() : request.active.empty())
        forces.solver().end_step();
      // A GPU's short substep leaves the host's time and the sources as they were.
      if (schedule.has_ended() || schedule.now() == before) continue;
      monitor.show([&] {
        request.update_all_sources();
        context.arrays->wait();
        return request.sources;
      });
    }
    finish(state, std::move(gravity));
  }

 private:
  virtual const Substeps& begin(Store& state, const Interval& interval, const Array& gravity) = 0;
  /// Chooses the steps of the active particles and gives them the opening kick. Then advances the schedule,
  /// and drifts the particles to its new time. Returns the request for the gravity there.
  virtual ForceRequest kick_and_drift(Store& state, Array gravity, Progress& progress) = 0;
  /// Gives the active particles the closing kick.
  virtual void kick(Store& state, const Array& gravity) = 0;
  virtual void finish(Store& state, Array gravity) {
    keep_accelerations(state.positions(), std::move(gravity));
  }
};

}  // namespace sombrero
