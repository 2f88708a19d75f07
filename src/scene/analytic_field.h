#pragma once

#include <span>

#include "numerics/host_formulas.glsl.h"
#include "scene/frame.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero {

/// The keys that give a kind its shape and orientation. Those of motion and growth apply to every kind.
std::span<const std::string_view> parameters_of(PotentialKind kind);

/// Those of all the kinds.
std::vector<std::string> keys_of_shapes();

inline bool has_unbounded_mass(PotentialKind kind) {
  return kind == PotentialKind::nfw || kind == PotentialKind::logarithmic || kind == PotentialKind::mw2014;
}

/// Throws InputError if its settings contradict each other or the scene. `key` is its name in messages.
void check_potential(const AnalyticPotential& potential, const std::string& key, const Scene& scene);

/// A formula together with the table that it reads.
struct FieldFormula {
  formulas::Formula at_time_zero;
  std::vector<glm::dvec2> table = {};
  double size = 0;  // the scale radius of a potential, or 0 for a point mass

  [[nodiscard]] bool changes() const {
    return at_time_zero.pattern_speed != 0 || at_time_zero.growth_rate != 0;
  }
  /// The formula whose time 0 is this time. It points into `table`.
  [[nodiscard]] formulas::Formula at(double time) const {
    formulas::Formula now = at_time_zero;
    now.table = table.data();
    now.growth_start -= time;
    if (now.pattern_speed != 0) now.axis = formulas::own_axes(now, time).first;
    return now;
  }
};

/// Rounding a position to float32 must not move a body off a centre that is known in float64, so an offset
/// that is within that rounding counts as zero.
inline Vec3 offset_from_fixed_centre(const Vec3& centre, const Vec3& position) {
  const Vec3 offset = position - centre;
  return glm::dot(offset, offset) <= 4e-15 * glm::dot(centre, centre) ? Vec3(0) : offset;
}

/// One analytic potential. Its `mass` is G M, its angles are in radians, its `position` is that at time 0,
/// its `velocity` is in lengths per unit of time, and its kind is never mw2014. A multipole's `radius` is
/// that of its first node, and its `length` its half-mass radius.
class AnalyticField {
 public:
  /// A density cusp is softened for every body over `least_core`, or over 1% of its radius if that is less.
  /// A point mass has no such core.
  explicit AnalyticField(const AnalyticPotential& shape, double least_core = 0);

  /// The acceleration, and in w the potential, for a body with that softening.
  [[nodiscard]] glm::dvec4 at(const Vec3& position, double time, double softening = 0) const;
  [[nodiscard]] const AnalyticPotential& shape() const { return shape_; }
  [[nodiscard]] const FieldFormula& formula() const { return formula_; }
  /// Its scale radius, or 0 for a point mass.
  [[nodiscard]] double size() const { return formula_.size; }

 private:
  AnalyticPotential shape_;
  FieldFormula formula_;
};

/// One potential in the frame's units, which by default are the scene's, in uniform motion. mw2014 gives
/// three fields, of which the halo is the last. Throws InputError for a multipole that has not been fitted.
std::vector<AnalyticField> fields_of(const AnalyticPotential& potential, const Scene& scene,
                                     const Frame& frame = Frame(), double least_core = 0);
/// All the scene's potentials, at rest where they are at that time. `halos` are the free hosts then.
std::vector<AnalyticField> analytic_fields(const Scene& scene, std::span<const RigidHalo> halos = {},
                                           double time = 0);

}  // namespace sombrero
