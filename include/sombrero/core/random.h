#pragma once

#include <cmath>
#include <cstdint>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// SplitMix64 streams. Each particle has its own stream, so results do not depend on the thread count.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix(mix(seed + kIncrement) + stream)) {}

  std::uint64_t bits() { return mix(state_ += kIncrement); }

  /// In the open interval (0, 1).
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * kPi * uniform());
  }

  /// A unit vector; in the plane z = 0 for two dimensions.
  Vec3 direction(int dimensions) {
    const double z = dimensions == 2 ? 0 : uniform(-1, 1);
    const double angle = 2 * kPi * uniform();
    const double across = std::sqrt(1 - z * z);
    return {across * std::cos(angle), across * std::sin(angle), z};
  }

 private:
  static constexpr std::uint64_t kIncrement = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  std::uint64_t state_;
};

}  // namespace sombrero
