#include "gravity/tree/taylor.h"

namespace sombrero::cpu {
namespace {

template <int kAxis>
void shift_along(std::array<float, kTaylorTerms>& terms, float step) {
  std::array<float, kTaylorOrder + 1> weights{1};  // step^j / j!
#pragma GCC unroll 8
  for (int j = 1; j <= kTaylorOrder; ++j) weights[j] = weights[j - 1] * step * (1.0F / static_cast<float>(j));
#pragma GCC unroll 64
  for (int n = 0; n < kTaylorTerms; ++n) {
    int higher = n;
#pragma GCC unroll 8
    for (int j = 1; j <= kTaylorOrder; ++j) {
      if (kTerms[n].degree + j > kTaylorOrder) continue;
      higher = kTerms[higher].raised[kAxis];
      terms[n] += weights[j] * terms[higher];
    }
  }
}

}  // namespace

Expansion Expansion::translated(const glm::vec3& new_centre, float new_radius) const {
  Expansion result{new_centre, new_radius, terms};
  const glm::vec3 step = (new_centre - centre) / radius;
  result.terms[0] = 0;
  shift_along<0>(result.terms, step.x);
  shift_along<1>(result.terms, step.y);
  shift_along<2>(result.terms, step.z);
  result.terms[0] = terms[0] + radius * result.terms[0];
  std::array<float, kTaylorOrder + 1> scales{1, 1};
#pragma GCC unroll 8
  for (int degree = 2; degree <= kTaylorOrder; ++degree)
    scales[degree] = scales[degree - 1] * (new_radius / radius);
#pragma GCC unroll 64
  for (int n = terms_up_to(1); n < kTaylorTerms; ++n) result.terms[n] *= scales[kTerms[n].degree];
  return result;
}

}  // namespace sombrero::cpu
