// Poisson's equation, W'' + 2 W' / x = -9 rho(W) / rho(W0), from the centre out to where W = 0, with
//   rho(W) = sum over n >= 0 of W^(n + 5/2) / Gamma(n + 7/2),
// the series of e^W erf(sqrt(W)) - sqrt(4 W / pi) (1 + 2 W / 3). That form loses its digits to cancellation
// near the edge, and Boost's gamma_p(5/2, W) takes over twice as many instructions as the series.

#include "models/king.h"

#include <cmath>

#include "sombrero/core/vectors.h"

namespace sombrero::models {
namespace {

constexpr double kStep = 1.0 / 1024;

double density_at(double depth) {
  double term = depth > 0 ? std::pow(depth, 2.5) : 0;
  double sum = term;
  for (int n = 0; term > 1e-14 * sum; ++n) sum += term *= depth / (n + 3.5);
  return sum;
}

}  // namespace

// The flux x^2 W' is stored halfway between the nodes, which makes the steps second order.
KingSphere::KingSphere(double depth) : depths_{depth} {
  const double central = density_at(depth);
  double flux = 0;
  double inner = 0;
  while (depths_.back() > 0) {
    const double asinh_x = kStep * static_cast<double>(depths_.size() - 1);
    const double outer = std::sinh(asinh_x + kStep / 2);
    flux -= 3 * (std::pow(outer, 3) - std::pow(inner, 3)) * density_at(depths_.back()) / central;
    const double drop = -flux / square(outer) * (std::sinh(asinh_x + kStep) - std::sinh(asinh_x));
    tidal_radius_ = std::sinh(asinh_x + kStep * depths_.back() / drop);
    depths_.push_back(depths_.back() - drop);
    inner = outer;
  }
}

double KingSphere::log_density(double x) const {
  constexpr double kEdge = 0.999;
  const double within = std::min(x, kEdge * tidal_radius_);
  const double index = std::asinh(within) / kStep;
  const auto i = static_cast<std::size_t>(index);
  const double depth = glm::mix(depths_[i], depths_[i + 1], index - std::floor(index));
  return std::log(density_at(depth)) - (x > within ? 100 * std::log(x / within) : 0);
}

}  // namespace sombrero::models
