#pragma once

#include <algorithm>
#include <cmath>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// The acceleration towards a unit mass at offset d is d / (d^2 + softening^2)^((power + 1) / 2).
struct ForceLaw {
  double softening = 0;
  double power = 2;

  [[nodiscard]] double exponent() const { return (power + 1) / 2; }
  [[nodiscard]] bool is_newtonian() const { return power == 2; }
  [[nodiscard]] bool is_logarithmic() const { return power == 1; }

  /// The law between two particles, whose squared softening is the mean of theirs.
  [[nodiscard]] ForceLaw between(double first, double second) const {
    return {first == second ? first : std::hypot(first, second) / std::numbers::sqrt2, power};
  }

  /// The acceleration divided by the offset, as a function of the squared distance.
  [[nodiscard]] double force_factor(double r2) const {
    const double softened = r2 + square(softening);
    return is_newtonian() ? 1 / (softened * std::sqrt(softened)) : std::pow(softened, -exponent());
  }

  /// Zero at infinity where the law allows it (power > 1).
  [[nodiscard]] double potential(double r2) const {
    const double softened = r2 + square(softening);
    return is_logarithmic() ? 0.5 * std::log(softened) : -softened * force_factor(r2) / (power - 1);
  }

  /// The potential is minus the integral of gaussian_density(tau) exp(-tau r^2) over ln(tau), plus a
  /// constant.
  [[nodiscard]] double gaussian_density(double tau) const {
    return std::pow(tau, exponent() - 1) * std::exp(-tau * square(softening)) / (2 * std::tgamma(exponent()));
  }

  /// The weight of the Gaussian of width sigma, when that integral is sampled at two widths per octave.
  [[nodiscard]] double gaussian_weight(double sigma) const {
    return std::numbers::ln2 * gaussian_density(0.5 / square(sigma));
  }

  /// The squared softening, kept just large enough that coincident particles give finite floats.
  [[nodiscard]] float safe_softening2() const {
    return static_cast<float>(std::max({square(softening), std::pow(1e-33, 1 / exponent()), 1e-33}));
  }
};

}  // namespace sombrero
