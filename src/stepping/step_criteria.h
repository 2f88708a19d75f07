#pragma once

#include "gravity/softenings.h"
#include "stepping/block_schedule.h"
#include "stepping/stepper.h"

namespace sombrero {

/// The step sqrt(2 eta softening / |a|) (Springel 2005), or `limit` if that is shorter. Without softening, a
/// small fraction of the system's size takes its place.
inline double step_for_acceleration(double accuracy, double softening, double acceleration2, double limit) {
  const double length = 2 * accuracy * (softening > 0 ? softening : 1e-3);
  const bool is_shorter =
      std::isfinite(acceleration2) && acceleration2 * square(square(limit)) > square(length);
  return is_shorter ? std::sqrt(length / std::sqrt(acceleration2)) : limit;
}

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

/// The step of a massless or unsoftened particle, for which the softening does not tell how fast the force
/// changes. If its last step moved it by dx and changed its acceleration by da, the next step h has
///   h^2 = (eta / 4) |dx| / |da|.
/// On a circular orbit that is sqrt(eta) / 2 radians. It shortens in a close encounter, and stays finite
/// where the acceleration or the velocity passes through zero.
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
    return row < setup_.count && !setup_.periodic && (mass == 0 || softening_of(setup_, row) == 0);
  }

  /// Short enough for an orbit of 1e-4 of the system's size. Each later step may be twice as long.
  [[nodiscard]] double first_step(const Vec3& velocity, const Record& acceleration) const {
    constexpr double kLength = 1e-4;
    const double speed = glm::length(velocity) + std::sqrt(kLength * glm::length(Vec3(acceleration)));
    return speed > 0 ? angle_ * kLength / speed : angle_ * kLength;
  }

  [[nodiscard]] double next_step(double step, const Vec3& position, const Vec3& velocity,
                                 const Record& before, const Record& after) const {
    // Forces are evaluated at float32 positions, so rounding alone changes them as much as a move this long.
    const double rounding = 2e-7 * largest_coordinate(position);
    const double move = step * glm::length(velocity) + rounding;
    const double wanted = angle_ * std::sqrt(move / glm::distance(Vec3(before), Vec3(after)));
    return wanted > 0 && wanted < 2 * step ? wanted : 2 * step;
  }

 private:
  const ForceSetup& setup_;
  double angle_;
};

}  // namespace sombrero
