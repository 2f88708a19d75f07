#include "gravity/tree/taylor.h"

#include <utility>

namespace sombrero::cpu {
namespace {

template <int kOrder, int kAxis>
void shift_along(std::array<float, terms_up_to(kOrder)>& terms, float step) {
  constexpr int kCount = terms_up_to(kOrder);
  std::array<float, kOrder + 1> weights{1};  // step^j / j!
#pragma GCC unroll 8
  for (int j = 1; j <= kOrder; ++j) weights[j] = weights[j - 1] * step * (1.0F / static_cast<float>(j));
#pragma GCC unroll 64
  for (int n = 0; n < kCount; ++n) {
    int higher = n;
#pragma GCC unroll 8
    for (int j = 1; j <= kOrder; ++j) {
      if (kTerms[n].degree + j > kOrder) continue;
      higher = kTerms[higher].raised[kAxis];
      terms[n] += weights[j] * terms[higher];
    }
  }
}

template <int kOrder>
void translate(std::array<float, terms_up_to(kOrder)>& terms, const Domain& from, const Domain& to) {
  constexpr int kCount = terms_up_to(kOrder);
  const glm::vec3 step = (to.centre - from.centre) / from.radius;
  const float potential = std::exchange(terms[0], 0);
  shift_along<kOrder, 0>(terms, step.x);
  shift_along<kOrder, 1>(terms, step.y);
  shift_along<kOrder, 2>(terms, step.z);
  terms[0] = potential + from.radius * terms[0];
  std::array<float, kOrder + 1> scales{1, 1};
#pragma GCC unroll 8
  for (int degree = 2; degree <= kOrder; ++degree)
    scales[degree] = scales[degree - 1] * (to.radius / from.radius);
#pragma GCC unroll 64
  for (int n = 0; n < kCount; ++n) terms[n] *= scales[kTerms[n].degree];
}

}  // namespace

Expansion Expansion::translated(const Domain& to) const {
  Expansion result{to, terms};
  translate<kTaylorOrder>(result.terms, *this, to);
  if (softening_radius == 0) return result;
  result.softening_terms = softening_terms;
  translate<kSofteningOrder>(result.softening_terms, *this, to);
  const float step = (to.softening2 - softening2) / softening_radius,
              scale = to.softening_radius / softening_radius;
  for (int n = 0; n < kSofteningTerms; ++n) {
    result.terms[n] += step * result.softening_terms[n];
    result.softening_terms[n] *= scale;
  }
  return result;
}

}  // namespace sombrero::cpu
