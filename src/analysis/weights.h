#pragma once

#include <algorithm>
#include <cmath>

#include "sombrero/core/particles.h"

namespace sombrero {

/// Massless particles count a little, so that a swarm of tracers still has a shape.
inline double weight_of(const Particles& particles, std::size_t i) {
  return std::max(particles.mass[i], 1e-100);
}

/// West's (1979) running mean and variance, which keep their digits in a fast, cold stream.
class WeightedMoments {
 public:
  void add(double weight, double value) {
    const double deviation = value - mean_, share = weight / (weight_ + weight);
    mean_ += deviation * share;
    squares_ += deviation * deviation * weight_ * share;
    pairs_ += 2 * weight_ * weight;
    weight_ += weight;
  }

  /// NaN without values.
  [[nodiscard]] double mean() const { return weight_ > 0 ? mean_ : NAN; }
  /// The unbiased estimate, which for n equal weights divides by n - 1. NaN with fewer than two values.
  [[nodiscard]] double variance() const { return pairs_ > 0 ? squares_ / pairs_ * weight_ : NAN; }

 private:
  double weight_ = 0, mean_ = 0, squares_ = 0;
  double pairs_ = 0;  // the sum of w_i w_j over i != j
};

}  // namespace sombrero
