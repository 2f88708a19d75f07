#pragma once

#include <cmath>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero::models {

/// Nodes in the (R, z) half plane, evenly spaced near the centre and geometrically far out: node i is at
/// core sinh(i step). Both axes use the same nodes; in 2D there is only the row z = 0.
class MeridianGrid {
 public:
  /// The cost of the potential goes as the cube of this; `sombrero-benchmarks generation` times it.
  static constexpr int kNodes = 160;

  MeridianGrid(double core, double edge, int dimensions)
      : core_(core), step_(std::asinh(edge / core) / (kNodes - 1)), rows_(dimensions == 3 ? kNodes : 1) {
    for (int i = 0; i < kNodes; ++i) nodes_.push_back(core * std::sinh(step_ * i));
  }

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] double node(int i) const { return nodes_[i]; }
  /// Where to evaluate a density at node i: a cusp is infinite at zero.
  [[nodiscard]] double safe_node(int i) const { return i == 0 ? 0.3 * nodes_[1] : nodes_[i]; }
  /// The fractional index of a coordinate. The result lies on the grid even if `x` is NaN.
  [[nodiscard]] double fractional_index(double x) const {
    return std::fmin(std::asinh(std::abs(x) / core_) / step_, kNodes - 1.000001);
  }
  /// The inverse of fractional_index().
  [[nodiscard]] double coordinate(double index) const { return core_ * std::sinh(step_ * index); }
  /// R d/dR at node i is this times the difference between nodes i + 1 and i - 1.
  [[nodiscard]] double log_slope_factor(int i) const { return std::tanh(step_ * i) / (2 * step_); }

 private:
  double core_;
  double step_;
  int rows_;
  std::vector<double> nodes_;
};

/// A number at each node (i along R, j along z).
class MeridianTable {
 public:
  explicit MeridianTable(int rows)
      : rows_(rows), values_(static_cast<std::size_t>(rows) * MeridianGrid::kNodes) {}

  template <class Function>
  MeridianTable(int rows, Function&& value_at) : MeridianTable(rows) {
    for (int j = 0; j < rows; ++j) {
      for (int i = 0; i < MeridianGrid::kNodes; ++i) (*this)(i, j) = value_at(i, j);
    }
  }

  double& operator()(int i, int j) { return values_[j * MeridianGrid::kNodes + i]; }
  double operator()(int i, int j) const { return values_[j * MeridianGrid::kNodes + i]; }
  [[nodiscard]] int rows() const { return rows_; }
  /// The values of row j. Later rows follow it in memory.
  [[nodiscard]] const double* row(int j) const { return &values_[j * MeridianGrid::kNodes]; }

  /// Interpolates at fractional indices.
  [[nodiscard]] double at(const glm::dvec2& index) const {
    const int i = static_cast<int>(index.x);
    const int j = static_cast<int>(index.y);
    const auto along = [&](int row) { return glm::mix((*this)(i, row), (*this)(i + 1, row), index.x - i); };
    return rows_ == 1 ? along(0) : glm::mix(along(j), along(j + 1), index.y - j);
  }

  /// R times the derivative along R.
  [[nodiscard]] MeridianTable log_slope(const MeridianGrid& grid) const {
    return {rows_, [&](int i, int j) {
              const int inner = glm::min(i, MeridianGrid::kNodes - 2);
              return i == 0 ? 0
                            : grid.log_slope_factor(inner) * ((*this)(inner + 1, j) - (*this)(inner - 1, j));
            }};
  }

 private:
  int rows_;
  std::vector<double> values_;
};

}  // namespace sombrero::models
