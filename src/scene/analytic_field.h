#pragma once

#include <span>

#include "numerics/host_formulas.glsl.h"
#include "scene/frame.h"

namespace sombrero {

/// The keys that give a kind its shape and orientation. Those of motion and growth apply to every kind.
std::span<const std::string_view> parameters_of(PotentialKind kind);

inline bool has_unbounded_mass(PotentialKind kind) {
  return kind == PotentialKind::nfw || kind == PotentialKind::logarithmic || kind == PotentialKind::mw2014;
}

/// Throws InputError if its settings contradict each other or the scene. `key` is its name in messages.
void check_potential(const AnalyticPotential& potential, const std::string& key, const Scene& scene);

/// A formula together with the table that it reads, and the rate at which it rotates about z.
struct FieldFormula {
  formulas::Formula at_time_zero;
  std::vector<glm::dvec2> table = {};
  double pattern_speed = 0;

  /// The result points into `table`.
  [[nodiscard]] formulas::Formula at(double time) const {
    formulas::Formula now = at_time_zero;
    now.table = table.data();
    if (pattern_speed == 0) return now;
    const double cosine = std::cos(pattern_speed * time), sine = std::sin(pattern_speed * time);
    now.axis = {cosine * now.axis.x - sine * now.axis.y, sine * now.axis.x + cosine * now.axis.y, now.axis.z};
    return now;
  }
};

/// Rounding a position to float32 must not move a body off a centre that is known in float64, so an offset
/// that is within that rounding counts as zero.
inline Vec3 offset_from_fixed_centre(const Vec3& centre, const Vec3& position) {
  const Vec3 offset = position - centre;
  return glm::dot(offset, offset) <= 4e-15 * glm::dot(centre, centre) ? Vec3(0) : offset;
}

/// One analytic potential. Its `mass` is G M, its angles are in radians, and its kind is never mw2014.
class AnalyticField {
 public:
  /// A density cusp is softened for every body over `least_core`, or over 1% of its radius if that is less.
  /// A point mass has no such core.
  explicit AnalyticField(const AnalyticPotential& shape, double least_core = 0);

  /// The acceleration, and in w the potential, for a body with that softening.
  [[nodiscard]] glm::dvec4 at(const Vec3& position, double time, double softening = 0) const;
  [[nodiscard]] const AnalyticPotential& shape() const { return shape_; }
  [[nodiscard]] const FieldFormula& formula() const { return formula_; }

 private:
  AnalyticPotential shape_;
  FieldFormula formula_;
};

/// The scene's potentials in the frame's units, which by default are the scene's. mw2014 gives three.
std::vector<AnalyticField> analytic_fields(const Scene& scene, const Frame& frame = Frame(),
                                           double least_core = 0);

}  // namespace sombrero
