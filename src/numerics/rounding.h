#pragma once

#include <cmath>

namespace sombrero {

/// A positive number, rounded to two significant digits.
inline double two_digits(double x) {
  const double scale = std::pow(10, 1 - std::floor(std::log10(x)));
  return scale > 1 ? std::round(x * scale) / scale : std::round(x * scale) * std::round(1 / scale);
}

}  // namespace sombrero
