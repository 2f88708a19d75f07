#pragma once

// Quantiles of many values, in parallel and without sorting. A histogram finds the bin that holds the answer,
// and only that bin's values are compared. No value may be negative.

#include <bit>
#include <span>

#include "compute/cpu/blocks.h"

namespace sombrero {

/// Bins in rising order, of about equal width in the logarithm, over the range of a sample of the values.
class ValueBins {
 public:
  explicit ValueBins(std::span<const double> values);

  [[nodiscard]] std::size_t size() const { return ((high_ - low_) >> shift_) + 1; }
  /// The bits of a positive float rise with its value.
  std::size_t operator()(double value) const {
    return (std::min(std::max(std::bit_cast<std::int64_t>(value), low_), high_) - low_) >> shift_;
  }
  /// The lowest and the highest value that belong to a bin.
  [[nodiscard]] std::pair<double, double> range_of(std::size_t bin) const;

 private:
  std::int64_t low_ = 0, high_ = 0;
  int shift_ = 0;
};

/// The weight of each of some values: that of the particle in the same place of `rows`, or in the same row if
/// `rows` is empty. Weights are never below `least`.
struct Weights {
  std::span<const double> masses;
  std::span<const std::uint32_t> rows = {};
  double least = 0;

  double operator[](std::size_t i) const { return std::max(masses[rows.empty() ? i : rows[i]], least); }
};

/// The indices of the values from `low` to `high`, both included, in rising order.
std::vector<std::uint32_t> indices_between(std::span<const double> values, double low, double high);

/// The value that would be at this index if they were sorted.
double value_at_rank(std::span<const double> values, std::size_t rank);

/// As weighted_quantile(), for each of the parts.
std::vector<double> weighted_quantiles(std::span<const double> values, const Weights& weights,
                                       std::span<const double> parts);

inline double weighted_median(std::span<const double> values, const Weights& weights) {
  return weighted_quantiles(values, weights, std::array{0.5})[0];
}

/// The indices of the `count` lowest values, in rising order of index. Of equal values, the first are taken.
std::vector<std::uint32_t> indices_of_lowest(std::span<const double> values, std::size_t count);

}  // namespace sombrero
