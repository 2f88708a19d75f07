#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "numerics/force_setup.h"

namespace sombrero::cpu {

/// Bodies in float64, as a structure of arrays. Each has a cubic predictor that starts at the body's own
/// time. Every range of bodies must begin at a multiple of kWidth, and the bodies that follow it, up to the
/// next multiple, must be cleared.
class MovingBodies {
 public:
  static constexpr std::size_t kWidth = 8;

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

    /// Leaves the potential as it is.
    void add(double factor, const AccelerationAndJerk& term) {
      acceleration += factor * term.acceleration;
      jerk += factor * term.jerk;
    }
  };
  /// A body of mass m, at a distance d and with a relative speed u, is selected if any of these holds:
  ///   d < radius,   d < u horizon,   d^3 < volume (m + mass).
  struct Query {
    Vec3 position;
    Vec3 velocity{0};
    double radius = 0, horizon = 0, volume = 0, mass = 0;
    std::size_t most = SIZE_MAX;  // the search may end once it has found more
  };

  /// Makes room for this many bodies, all of them cleared.
  void reset(std::size_t count);
  /// Makes a body massless, and moves it out of every search.
  void clear(std::size_t i);

  /// A pair's inverse reach (see changeover.h) is the smaller of its bodies'.
  void set_source(std::size_t i, double mass, double softening, double inverse_reach = 0);
  [[nodiscard]] double mass(std::size_t i) const { return table_[kMass][i]; }
  [[nodiscard]] double inverse_reach(std::size_t i) const { return table_[kInverseReach][i]; }
  /// Sets a body's predictor, and also its current position and velocity.
  void set_motion(std::size_t i, double time, const Motion& motion);
  [[nodiscard]] Motion motion(std::size_t i) const {
    return {vector_at(kMotion, i), vector_at(kMotion + 3, i), vector_at(kMotion + 6, i),
            vector_at(kMotion + 9, i), vector_at(kResidue, i)};
  }
  [[nodiscard]] double time(std::size_t i) const { return table_[kTime][i]; }
  /// Changes the current position and velocity, and the predictor with them, which began `elapsed` ago.
  void displace(std::size_t i, const Vec3& position_change, const Vec3& velocity_change, double elapsed);

  /// Predicts the bodies' positions and velocities at `time`. Times are in units of `unit`.
  void predict(IndexRange range, double time, double unit);
  void put(std::size_t i, const Vec3& position, const Vec3& velocity, const Vec3& residue = Vec3(0));
  [[nodiscard]] Vec3 position(std::size_t i) const { return vector_at(kCurrent, i); }
  [[nodiscard]] Vec3 velocity(std::size_t i) const { return vector_at(kCurrent + 3, i); }

  /// The gravity on body i from those in the range, at their current positions, under Newton's law with G
  /// = 1. If body i's inverse reach is given as above 0, this is only the near part, and the potential is not
  /// valid.
  [[nodiscard]] AccelerationAndJerk gravity_on(std::size_t i, IndexRange range,
                                               double inverse_reach = 0) const;

  /// The smallest distance from a point to a body that is farther than `beyond`.
  [[nodiscard]] double nearest_distance(const Vec3& point, IndexRange range, double beyond) const;
  /// Appends the bodies that the query selects, in order.
  void select(const Query& query, IndexRange range, std::vector<std::uint32_t>& found) const;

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
    kInverseReach,
    kColumns
  };
  struct Table {
    struct alignas(64) Block {
      std::array<double, kWidth> values;
    };
    std::vector<Block> blocks;
    std::size_t rows = 0, stride = 0;

    double* operator[](int column) { return reinterpret_cast<double*>(blocks.data()) + column * stride; }
    const double* operator[](int column) const {
      return reinterpret_cast<const double*>(blocks.data()) + column * stride;
    }
  };

 private:
  [[nodiscard]] Vec3 vector_at(int first, std::size_t i) const {
    return {table_[first][i], table_[first + 1][i], table_[first + 2][i]};
  }
  void set_vector(int first, std::size_t i, const Vec3& value) {
    for (int axis = 0; axis < 3; ++axis) table_[first + axis][i] = value[axis];
  }

  Table table_;
};

}  // namespace sombrero::cpu
