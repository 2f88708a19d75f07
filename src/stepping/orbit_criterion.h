#pragma once

// The step of a massless or unsoftened particle, for which a softening says nothing of how fast the force
// changes. If its last step moved it by dx and changed its acceleration by da, the next step h has
//   h^2 = (eta / 4) |dx| / |da|.
// On a circular orbit that is sqrt(eta) / 2 radians. It shortens in a close passage, and stays finite where
// the acceleration or the velocity passes through zero.

#include "gravity/softenings.h"
#include "stepping/stepper.h"

namespace sombrero {

class OrbitCriterion {
 public:
  /// `has_hosts` is whether there are any external potentials.
  OrbitCriterion(const Scene& scene, const ForceSetup& setup, bool has_hosts) : setup_(setup) {
    // Exact, smooth forces repay short steps. The noise of a live galaxy's forces does not.
    constexpr std::size_t kFew = 100;  // every method sums so few almost exactly
    const bool are_exact = scene.method == Method::direct || setup.count <= kFew;
    const bool are_precise =
        setup.total_mass == 0 || (are_exact && (has_hosts || least_softening(setup) == 0));
    angle_ = std::sqrt(scene.step_accuracy.value_or(are_precise ? 4e-4 : 0.02)) / 2;
  }

  [[nodiscard]] bool applies_to(std::size_t row, const Record& body) const {
    return row < setup_.count && !setup_.periodic && (body.w == 0 || softening_of(setup_, row) == 0);
  }

  /// Short enough for an orbit of 1e-4 of the system's size. Each later step may be twice as long.
  [[nodiscard]] double first_step(const Vec3& velocity, const Record& acceleration) const {
    constexpr double kLength = 1e-4;
    const double speed = glm::length(velocity) + std::sqrt(kLength * glm::length(Vec3(acceleration)));
    return speed > 0 ? angle_ * kLength / speed : angle_ * kLength;
  }

  [[nodiscard]] double next_step(double step, const Vec3& position, const Vec3& velocity,
                                 const Record& before, const Record& after) const {
    // Forces are found at float32 positions, so a shorter move can change them as much as this one.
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
