#pragma once

#include <algorithm>
#include <cmath>

#include "sombrero/core/particles.h"

namespace sombrero {

/// Massless particles count a little, so that a swarm of tracers still has a shape.
inline constexpr double kLeastWeight = 1e-100;

inline double weight_of(const Particles& particles, std::size_t i) {
  return std::max(particles.mass[i], kLeastWeight);
}

/// West's (1979) running mean and variance, which keep their digits in a fast, cold stream. A Value is a
/// number, or a vector of numbers that share their weights.
template <class Value>
class RunningMoments {
 public:
  void add(double weight, const Value& value) {
    const Value deviation = value - mean_;
    const double share = weight / (weight_ + weight);
    mean_ += deviation * share;
    squares_ += deviation * deviation * (weight_ * share);
    pairs_ += 2 * weight_ * weight;
    weight_ += weight;
  }
  /// Adds values whose weights are at most `weight`, and one with that weight and the value `centre`. It
  /// takes the others' sums of w, w^2, w d and w d^2, for their weights w and their deviations d from the
  /// centre.
  void add_about(const Value& centre, double weight, glm::dvec2 weights, const Value& deviations,
                 const Value& squares) {
    RunningMoments some;
    some.weight_ = weight + weights.x;
    some.mean_ = centre + deviations / some.weight_;
    some.squares_ = squares - deviations * (deviations / some.weight_);
    some.pairs_ = 2 * weight * weights.x + (square(weights.x) - weights.y);
    merge(some);
  }
  void merge(const RunningMoments& other) {
    if (other.weight_ == 0) return;
    add(other.weight_, other.mean_);
    squares_ += other.squares_;
    pairs_ += other.pairs_;
  }

  /// NaN without values.
  [[nodiscard]] Value mean() const { return weight_ > 0 ? mean_ : Value(NAN); }
  /// The unbiased estimate, which for n equal weights divides by n - 1. NaN with fewer than two values.
  [[nodiscard]] Value variance() const { return pairs_ > 0 ? squares_ / pairs_ * weight_ : Value(NAN); }

 private:
  Value mean_{0}, squares_{0};
  double weight_ = 0;
  double pairs_ = 0;  // the sum of w_i w_j over i != j
};

using WeightedMoments = RunningMoments<double>;

}  // namespace sombrero
