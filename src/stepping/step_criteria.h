#pragma once

#include "gravity/softenings.h"
#include "numerics/step_formulas.glsl.h"
#include "stepping/block_schedule.h"
#include "stepping/stepper.h"

namespace sombrero {

using formulas::step_for_acceleration;

/// The schedule of one step that all particles share, which the greatest acceleration sets.
class SharedSchedule : public BlockSchedule {
 public:
  explicit SharedSchedule(const RunContext& context)
      : context_(context), softening_(min_softening(context.setup)) {}

  void begin(const Interval& interval) {
    constexpr int kDeepest = 16;  // float32 would lose the drifts of a shorter step
    interval_ = &interval;
    restart(1, interval.length, context_.steps_are_fixed ? 0 : kDeepest);
  }
  /// `accelerations()` is called only if the step adapts. Returns the step's length.
  template <class Accelerations>
  double choose_step(Accelerations&& accelerations) {
    if (context_.steps_are_fixed) return interval_->length;
    const double greatest = interval_->expansion.weight_at(now()) * context_.arrays->longest(accelerations());
    choose(0, step_for_acceleration(step_accuracy_of(context_.scene, context_.setup.count), softening_,
                                    square(greatest), std::abs(interval_->length)));
    return step_of(0);
  }

 private:
  const RunContext& context_;
  double softening_;
  const Interval* interval_ = nullptr;
};

/// Which particles follow formulas::next_orbit_step(), and with which angle: sqrt(eta) / 2 radians.
class OrbitCriterion {
 public:
  OrbitCriterion(const Scene& scene, const ForceSetup& setup, bool has_hosts) : setup_(setup) {
    // Short steps improve an orbit only if the forces are exact and smooth, which a live galaxy's are not.
    constexpr std::size_t kFew = 100;  // every method is almost exact for so few particles
    const bool are_exact = scene.method == Method::direct || setup.count <= kFew;
    const bool are_precise = setup.total_mass == 0 || (are_exact && (has_hosts || min_softening(setup) == 0));
    angle_ = std::sqrt(scene.step_accuracy.value_or(are_precise ? 4e-4 : 0.02)) / 2;
  }

  [[nodiscard]] bool applies_to(std::size_t row, float mass) const {
    return !setup_.periodic && (mass == 0 || softening_of_row(row) == 0);
  }
  /// A free host takes the steps of a particle with the scene's softening.
  [[nodiscard]] double softening_of_row(std::size_t row) const {
    return row < setup_.count ? softening_of(setup_, row) : setup_.law.softening;
  }

  [[nodiscard]] double angle() const { return angle_; }

  [[nodiscard]] double first_step(const Vec3& velocity, const Record& acceleration) const {
    return formulas::first_orbit_step(angle_, velocity, Vec3(acceleration));
  }

  [[nodiscard]] double next_step(double step, const Vec3& position, const Vec3& velocity,
                                 const Record& before, const Record& after) const {
    return formulas::next_orbit_step(angle_, step, position, velocity, Vec3(before), Vec3(after));
  }

 private:
  const ForceSetup& setup_;
  double angle_;
};

}  // namespace sombrero
