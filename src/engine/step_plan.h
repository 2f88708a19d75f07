#pragma once

#include "sombrero/engine/simulation.h"

namespace sombrero {

/// At least 1. A resumed run's clock has gathered rounding errors, which must not cost it one more step.
double steps_to_cover(double duration, double dt);

/// Steps that land exactly on an end time, and on every multiple of an output interval. Each step follows
/// from the simulation's present time and dt alone, so a resumed run takes the same ones.
struct StepPlan {
  std::optional<double> until;
  std::optional<double> interval;

  /// How many steps reach `until`, give or take rounding. Throws InputError if that is past.
  [[nodiscard]] std::int64_t steps_left(const Simulation& simulation) const;
  [[nodiscard]] bool is_done(const Simulation& simulation) const;
  /// The scene's dt, shortened if need be to go evenly into the interval.
  [[nodiscard]] double usual_step(const Simulation& simulation) const;
  /// Throws InputError, which names the interval as `name`, if it is too short to follow.
  void check_interval(const Simulation& simulation, std::string_view name) const;

  /// Returns whether the step ended on a multiple of the interval.
  bool step(Simulation& simulation, Progress& progress) const;
};

}  // namespace sombrero
