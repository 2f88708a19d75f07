#pragma once

#include <array>

namespace sombrero {

/// Calls visit(x, weight) at the nodes of three-point Gauss-Legendre rules on equal panels of [low, high]. On
/// a unit panel the nodes are 1/2 and (1 +- sqrt(3/5)) / 2. The rule is exact to degree five.
template <class Visit>
void for_quadrature_nodes(double low, double high, int panels, Visit&& visit) {
  constexpr std::array<double, 3> kNodes = {0.1127016653792583, 0.5, 0.8872983346207417};
  constexpr std::array<double, 3> kWeights = {5.0 / 18, 8.0 / 18, 5.0 / 18};
  const double width = (high - low) / panels;
  for (int panel = 0; panel < panels; ++panel) {
    for (int k = 0; k < 3; ++k) visit(low + (panel + kNodes[k]) * width, kWeights[k] * width);
  }
}

template <class Function>
double integral(double low, double high, int panels, Function&& function) {
  double sum = 0;
  for_quadrature_nodes(low, high, panels, [&](double x, double weight) { sum += weight * function(x); });
  return sum;
}

}  // namespace sombrero
