#pragma once

// Spreads particles over a stack of images, and convolves them with a Gaussian point-spread function. Flux is
// conserved, apart from what falls outside, and no result depends on the number of threads.

#include <functional>
#include <span>

#include "platform/big_vector.h"
#include "sombrero/core/vectors.h"

namespace sombrero {

/// A Gaussian is cut at this many standard deviations, and scaled to keep its sum.
inline constexpr double kGaussianReach = 4;

/// Values for consecutive cells along one axis.
struct CellValues {
  int first = 0;
  std::vector<double> values;

  /// The integral of a unit Gaussian over each cell from 0 up to `cells`. Cell k starts at k, and sigma may
  /// be 0.
  void set_gaussian(double centre, double sigma, int cells);
};

/// In pixels from the lower left corner of the image. `sigma` is the particle's own size.
struct ImageSpot {
  double x, y, sigma;
};

struct ImageStack {
  int width, height, planes;
  double psf_sigma;  // in pixels

  /// How far outside the image a point can lie and still add to it, in pixels.
  [[nodiscard]] int margin() const;
  /// The number of values that expose() works on.
  [[nodiscard]] double padded_size() const;

  /// weigh(k, weights) sets what spot k adds to the planes, and is called from many threads. In the result, x
  /// varies fastest and the plane slowest.
  [[nodiscard]] BigVector<double> expose(std::span<const ImageSpot> spots,
                                         const std::function<void(std::size_t, CellValues&)>& weigh) const;
};

}  // namespace sombrero
