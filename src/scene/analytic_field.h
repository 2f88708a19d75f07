#pragma once

#include <span>

#include "sombrero/core/frame.h"

namespace sombrero {

/// The keys that a kind reads, beside `kind` and `position`. Its strength is the first.
std::span<const std::string_view> parameters_of(PotentialKind kind);

/// One formula. Its `mass` is G M, its angles are radians, and its kind is never mw2014.
class AnalyticField {
 public:
  /// Beyond this many cutoffs a power law has 1e-15 of its mass.
  static constexpr double kPowerLawEdge = 6;

  /// A density cusp is softened over `least_core` for every body, or over 1% of its radius if that is less.
  /// A point mass has no such core.
  explicit AnalyticField(const AnalyticPotential& shape, double least_core = 0);

  /// The acceleration, and in w the potential, for a body with that softening. The mass within that distance
  /// of the centre acts as a uniform sphere, and the field beyond it is exact.
  [[nodiscard]] glm::dvec4 at(const Vec3& position, double time, double softening = 0) const;
  [[nodiscard]] const AnalyticPotential& shape() const { return shape_; }
  [[nodiscard]] double least_core() const { return least_core_; }

 private:
  /// dPhi/dr over r, and Phi.
  [[nodiscard]] glm::dvec2 spherical(double r2) const;
  [[nodiscard]] glm::dvec2 power_law(double r2) const;
  [[nodiscard]] glm::dvec4 disc(const Vec3& x, double core) const;
  [[nodiscard]] glm::dvec4 bar(const Vec3& x, double time, double core) const;

  AnalyticPotential shape_;
  double least_core_;
  double gamma_of_mass_;  // the complete gamma functions of a power law
  double gamma_of_depth_;
};

/// In the frame's units, which by default are the scene's. mw2014 gives three.
std::vector<AnalyticField> analytic_fields(const Scene& scene, const Frame& frame = Frame(),
                                           double least_core = 0);

}  // namespace sombrero
