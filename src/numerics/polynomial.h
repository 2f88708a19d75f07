#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// Returns the coefficients, highest power first, of the polynomial that interpolates a function at the
/// Chebyshev nodes of [low, high]. Its largest error is within a small factor of the minimax error. It is
/// computed by Newton's divided differences.
template <int kTerms, class Coefficient = float, class Function>
std::array<Coefficient, kTerms> fit_polynomial(double low, double high, Function&& function) {
  std::array<double, kTerms> node{};
  std::array<double, kTerms> difference{};
  for (int i = 0; i < kTerms; ++i) {
    node[i] = (high + low) / 2 + (high - low) / 2 * std::cos(kPi * (i + 0.5) / kTerms);
    difference[i] = function(node[i]);
  }
  for (int order = 1; order < kTerms; ++order) {
    for (int i = kTerms - 1; i >= order; --i) {
      difference[i] = (difference[i] - difference[i - 1]) / (node[i] - node[i - order]);
    }
  }
  std::array<double, kTerms> ascending{};  // Newton's form, expanded into powers
  for (int i = kTerms - 1; i >= 0; --i) {
    for (int k = kTerms - 1; k > 0; --k) ascending[k] = ascending[k - 1] - node[i] * ascending[k];
    ascending[0] = difference[i] - node[i] * ascending[0];
  }
  std::array<Coefficient, kTerms> descending{};
  std::transform(ascending.rbegin(), ascending.rend(), descending.begin(),
                 [](double c) { return static_cast<Coefficient>(c); });
  return descending;
}

}  // namespace sombrero
