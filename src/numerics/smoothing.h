#pragma once

// Smoothing kernels for a single grid, used by blur-classic and DensityField.

#include <array>
#include <cmath>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// The taps of a Gaussian with a standard deviation of `sigma` cells, from the centre out to 4 sigma. They
/// sum to 1 over both sides.
std::vector<float> unit_gaussian_taps(double sigma);

/// The triangular-shaped cloud (TSC) weights of a cell and its two neighbours, for a particle a fraction
/// `right` of the way across the cell. This is the quadratic B-spline, with a variance of 1/4 cell^2 (Hockney
/// and Eastwood 1981).
template <class Real>
std::array<Real, 3> cloud_weights(Real right) {
  constexpr Real kHalf = 0.5;
  return {kHalf * square(1 - right), kHalf + right * (1 - right), kHalf * square(right)};
}

}  // namespace sombrero
