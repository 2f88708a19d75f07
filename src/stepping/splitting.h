#pragma once

#include "gravity/force_term.h"
#include "particles/store.h"
#include "scene/clock.h"

namespace sombrero {

/// Moves part of the gravity out of the individual leapfrog's kicks, and into its drifts. The leapfrog's
/// state must be float64, and no module may add forces.
class Splitting {
 public:
  virtual ~Splitting() = default;

  /// Leaves only the kicks' part in the result of a request.
  virtual void correct(Array& forces, const ForceRequest& request, Progress& progress) = 0;
  /// Called as an interval begins. The deepest level will be the first whose step is within the result.
  virtual double shortest_step(const Store& state, const Interval& interval,
                               std::span<const Record> gravity) = 0;
  /// It is 0 for a particle that has to take every substep.
  [[nodiscard]] virtual double longest_step(std::uint32_t row, const Vec3& position,
                                            const Vec3& velocity) const = 0;
  /// Advances some of the active particles by one step of the deepest level, and marks them in `has_moved`.
  virtual void drift(std::span<const std::uint32_t> active, std::span<Vec3> positions,
                     std::span<Vec3> velocities, double step, std::vector<std::uint8_t>& has_moved,
                     Progress& progress) = 0;
};

}  // namespace sombrero
