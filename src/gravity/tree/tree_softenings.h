#pragma once

// A cell acts with its particles' mass-weighted mean of h, half the squared softening, which leaves no error
// of first order in their spread (Saitoh and Makino 2012). At a softened distance e, the relative error is
// about 3 |C| / e^3 + 3 V / e^4, for the variance V of h and its covariance C with position.

#include <cfloat>
#include <cmath>

#include "gravity/tree/tree_cells.h"

namespace sombrero::cpu {

/// The size for which the opening criterion, which expects an error of tr Q b / e^3, allows for the spread.
struct EffectiveSize {
  float radius;
  float added_trace = 0;
};

/// Sets a cell's mean softening and its spread, from its particles or its children. `centre_of(index)` gives
/// a cell's centre of mass and mass, at the time of the bodies' positions.
template <bool kIsLeaf, class CentreOf>
EffectiveSize summarise_softenings(Forest& forest, std::size_t index, float radius, CentreOf&& centre_of) {
  Cell& cell = forest.cells[index];
  const std::size_t first = kIsLeaf ? cell.begin : cell.first_child,
                    end = first + (kIsLeaf ? cell.count : cell.children);
  float low = HUGE_VALF, high = 0;
  for (std::size_t k = first; k < end; ++k) {
    low = std::min(low, kIsLeaf ? forest.half_softenings2[k] : forest.spreads[k].low);
    high = std::max(high, kIsLeaf ? forest.half_softenings2[k] : forest.spreads[k].high);
  }
  const Record centre = centre_of(index);
  const float range = high - low;
  cell.half_softening2 = low;
  forest.spreads[index] = {low, high, 0, glm::vec3(0)};
  if (range < FLT_MIN || centre.w < FLT_MIN) return {radius};

  // Softenings are in units of the range, so that their squares stay within a float's.
  const float unit = 1 / range, inverse_mass = 1 / centre.w;
  float mean = 0, mean_square = 0;
  glm::vec3 covariance(0);
  for (std::size_t k = first; k < end; ++k) {
    const Record part = kIsLeaf ? forest.bodies[k] : centre_of(k);
    const float share = part.w * inverse_mass;
    const float excess =
        ((kIsLeaf ? forest.half_softenings2[k] : forest.cells[k].half_softening2) - low) * unit;
    mean += share * excess;
    mean_square += share * excess * excess;
    covariance += share * excess * glm::vec3(part - centre);
    if constexpr (!kIsLeaf) {
      const SofteningSpread& inner = forest.spreads[k];
      const float scale = (inner.high - inner.low) * unit;
      mean_square += share * scale * scale * inner.variance;
      covariance += share * scale * inner.covariance;
    }
  }
  const float variance = std::max(mean_square - mean * mean, 0.0F);
  cell.half_softening2 += mean * range;
  forest.spreads[index] = {low, high, variance, covariance};

  // With this radius, no cell is accepted where the mean softening would hide a less softened particle.
  const float size = std::max(radius, std::sqrt(1.5F * mean * range));
  if (size == 0) return {0};
  const float nearest = 2 * size;  // a usual distance at which it is accepted
  return {size, 3 * (range / size) * (glm::length(covariance) + variance * (range / nearest))};
}

template <class CentreOf>
EffectiveSize summarise_softenings(Forest& forest, std::size_t index, float radius, CentreOf&& centre_of) {
  return forest.cells[index].children == 0 ? summarise_softenings<true>(forest, index, radius, centre_of)
                                           : summarise_softenings<false>(forest, index, radius, centre_of);
}

}  // namespace sombrero::cpu
