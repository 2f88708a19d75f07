#pragma once

#include "sombrero/engine/simulation.h"

namespace sombrero {

/// One step of a StepPlan.
struct PlannedStep {
  std::int64_t number = 0;         // from 1; of the last step, if several are joined
  double dt = 0;                   // positive in either direction
  std::optional<double> end_time;  // if the step must end at exactly this time
  std::int64_t count = 1;          // of the steps of dt that are taken at once

  // These are known once the step has been taken.
  bool ends_interval = false;  // it ended on a multiple of the plan's interval
  bool is_last = false;        // an observer may set this, to end the loop early
};

/// Steps that land exactly on an end time, and on every multiple of an output interval. Each step follows
/// from the simulation's present time and dt alone, so a resumed run takes the same ones.
struct StepPlan {
  // The plan ends at whichever of these two comes first.
  std::optional<double> until;
  std::optional<std::int64_t> steps;

  std::optional<double> interval;
  /// Replaces the scene's dt, in a plan without `until` or `interval`.
  std::optional<double> dt;
  /// If false, a GPU may still be working when the loop returns, so that it overlaps with the caller's work.
  bool waits_for_gpu = true;

  /// How many steps the plan takes from now, give or take rounding. Throws InputError if `until` is past.
  [[nodiscard]] std::int64_t steps_left(const Simulation& simulation) const;
  /// The scene's dt, shortened if need be to go evenly into the interval.
  [[nodiscard]] double usual_step(const Simulation& simulation) const;
  /// Throws InputError, which names the interval as `name`, if it is too short to follow.
  void check_interval(const Simulation& simulation, std::string_view name) const;

  [[nodiscard]] bool is_done(const Simulation& simulation, std::int64_t steps_taken) const;
  /// Throws InputError if that step would never end, or is too short to advance the time. It joins up to
  /// `most` steps, but never one that must land on a time.
  [[nodiscard]] PlannedStep next_step(const Simulation& simulation, std::int64_t steps_taken,
                                      std::int64_t most = 1) const;
  /// Whether a multiple of the interval has been reached since that time.
  [[nodiscard]] bool has_ended_interval(const Simulation& simulation, double since) const;
};

}  // namespace sombrero
