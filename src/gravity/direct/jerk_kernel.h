#pragma once

#include <array>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

/// Bodies in float64, as a structure of arrays. Each has a cubic predictor that starts at the body's own
/// time.
class MovingBodies {
 public:
  using Column = std::vector<double>;

  struct Motion {
    Vec3 position{0};
    Vec3 velocity{0};
    Vec3 acceleration{0};
    Vec3 jerk{0};
    Vec3 residue{0};  // the position's rounding error, for compensated summation
  };
  struct AccelerationAndJerk {
    Vec3 acceleration{0};
    Vec3 jerk{0};
    double potential = 0;
  };

  explicit MovingBodies(std::size_t count);

  void set_source(std::size_t i, double mass, double softening);
  /// Sets a body's predictor, and also its current position and velocity.
  void set_motion(std::size_t i, double time, const Motion& motion);
  [[nodiscard]] Motion motion(std::size_t i) const;

  /// Predicts every body's position and velocity at `time`. Times are in units of `unit`.
  void predict(double time, double unit);
  void put(std::size_t i, const Vec3& position, const Vec3& velocity, const Vec3& residue = Vec3(0));
  [[nodiscard]] Vec3 position(std::size_t i) const { return vector_at(kCurrent, i); }
  [[nodiscard]] Vec3 velocity(std::size_t i) const { return vector_at(kCurrent + 3, i); }

  /// The gravity on body i from all others at their current positions, under Newton's law with G = 1.
  [[nodiscard]] AccelerationAndJerk gravity_on(std::size_t i) const;

  /// Up to this many bodies, separations include the residues. That keeps a close pair precise far from the
  /// origin.
  static constexpr std::size_t kMaxWithResidues = 128;

  /// The first column of each group: 15 hold the Motion, and 9 the current position, velocity and residue.
  enum Columns {
    kMotion = 0,
    kResidue = 12,
    kCurrent = 15,
    kCurrentResidue = 21,
    kTime = 24,
    kMass,
    kHalfSoftening2,
    kColumns
  };
  using Table = std::array<Column, kColumns>;

 private:
  [[nodiscard]] Vec3 vector_at(int first, std::size_t i) const {
    return {table_[first][i], table_[first + 1][i], table_[first + 2][i]};
  }
  void set_vector(int first, std::size_t i, const Vec3& value);

  Table table_;  // padded with massless bodies to whole vectors
};

}  // namespace sombrero::cpu
