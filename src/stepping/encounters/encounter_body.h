#pragma once

// The bodies whose close encounters are followed, and the rules for them. Values are in the frame's units,
// where G = 1.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "sombrero/core/vectors.h"

namespace sombrero::encounters {

struct EncounterBody {
  Vec3 position{0};
  Vec3 velocity{0};
  double mass = 0;
  double softening = 0;
  double radius = 0;
  /// Of the changeover to far forces (gravity/direct/changeover.h). It is 0 if forces are not split.
  double inverse_reach = 0;
  double step = 0;  // its next one in Hermite's scheme, or 0 if that is not known
  std::uint32_t row = 0;
  std::uint32_t absorbed_by = kNobody;  // a row
  bool is_black_hole = false;
  /// Whether it has a near force with the samples of a smooth distribution.
  bool meets_samples = false;

  static constexpr std::uint32_t kNobody = UINT32_MAX;
  [[nodiscard]] bool is_absorbed() const { return absorbed_by != kNobody; }
};

/// The strain on a group of mass M and size s is (s / d)^3 (M + m) / M, summed over the bodies of mass m at a
/// distance d. It bounds both the tide on the group, and the error of treating the group as a point.
struct Rules {
  double accuracy = 0.02;  // eta, in Aarseth's criterion
  bool adapts = true;
  double inverse_light_speed = 0;  // 0 without relativity
  double inverse_sample_reach = 0;

  /// Below this strain, a binary's tide is averaged over its orbit. It is 1e-4 at the usual accuracy.
  [[nodiscard]] double strain_to_average() const { return 0.035 * accuracy * std::sqrt(accuracy); }
  /// A body that adds less strain than this sees a point, unless it is the group's strongest perturber.
  [[nodiscard]] double negligible_strain() const { return strain_to_average() / 30; }
  /// Among equal masses, a group's size is at most its nearest neighbour's distance divided by this. Two
  /// groups' quadrupoles do not act on each other, so the error falls as its fourth power, like Hermite's.
  [[nodiscard]] double isolation() const { return 8 * std::sqrt(std::max(0.02 / accuracy, 1.0)); }
  /// The relative error of one regularised step.
  [[nodiscard]] double tolerance() const { return std::clamp(1e-6 * square(accuracy), 1e-13, 1e-8); }

  /// Two bodies merge at the sum of these. The post-Newtonian series fail within five Schwarzschild radii,
  /// and the plunge from there takes a few orbits.
  [[nodiscard]] double contact_radius(const EncounterBody& body) const {
    return std::max(body.radius, 10 * body.mass * square(inverse_light_speed));
  }
};

}  // namespace sombrero::encounters
