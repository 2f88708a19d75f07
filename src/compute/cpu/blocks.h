#pragma once

// Float64 arithmetic with SIMD, for measurements. Particles are loaded a block at a time, with an array for
// each coordinate, and a block stays in the first-level cache from one operation to the next.

#include "compute/cpu/chunks.h"
#include "particles/vector_view.h"

namespace sombrero::cpu {

inline constexpr std::size_t kBlockSize = 256;

/// At most kBlockSize consecutive entries of a list of rows. Without a list, they are consecutive rows.
struct BlockRows {
  const std::uint32_t* list;
  std::size_t first, size;

  std::size_t operator[](std::size_t k) const { return list != nullptr ? list[first + k] : first + k; }
  [[nodiscard]] bool are_consecutive() const {
    if (list == nullptr) return true;
    std::uint32_t differences = 0;
#pragma omp simd reduction(| : differences)
    for (std::uint32_t k = 0; k < static_cast<std::uint32_t>(size); ++k)
      differences |= list[first + k] - k - list[first];
    return differences == 0;
  }
  /// SIMD kernels work on this many values. Loaded blocks are padded with zeros.
  [[nodiscard]] std::size_t padded_size() const { return divide_up<std::size_t>(size, 16) * 16; }
};

struct alignas(64) Numbers : std::array<double, kBlockSize> {};

/// The values of these rows, or `least` if that is greater.
inline Numbers load_numbers(std::span<const double> values, BlockRows rows, double least = 0) {
  Numbers numbers;
  if (rows.are_consecutive()) {
    const double* const first = &values[rows[0]];
#pragma omp simd
    for (std::size_t k = 0; k < rows.size; ++k) numbers[k] = first[k] > least ? first[k] : least;
  } else {
    for (std::size_t k = 0; k < rows.size; ++k) numbers[k] = std::max(values[rows[k]], least);
  }
  std::fill(numbers.data() + rows.size, numbers.data() + rows.padded_size(), 0);
  return numbers;
}

inline double dot(const Numbers& a, const Numbers& b, std::size_t count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
  for (std::size_t k = 0; k < count; ++k) sum += a[k] * b[k];
  return sum;
}

/// Replaces the first `count` values by 1 / sqrt(value), and may overwrite those after them.
void take_inverse_roots(Numbers& values, std::size_t count);

/// Writes the indices of the values that lie from `low` to `high`, both included, and returns their count.
/// `chosen` has room for the whole range, and for kSpareIndices more.
std::size_t choose_between(std::span<const double> values, IndexRange range, double low, double high,
                           std::uint32_t* chosen);

class VectorBlock {
 public:
  /// The vectors of these rows, less `centre`. With a period, they are the nearest images.
  VectorBlock(const VectorView& vectors, BlockRows rows, const Vec3& centre = Vec3(0), double period = 0);

  /// Replaces each vector by its components along these axes.
  void project_onto(const std::array<Vec3, 3>& axes);

  /// Of the first two components alone if `axes` is 2.
  [[nodiscard]] Numbers squared_lengths(int axes = 3) const;
  /// The weighted sum, and in w the sum of the weights. These need weights that are padded with zeros.
  [[nodiscard]] glm::dvec4 sum(const Numbers& weights) const;
  /// The weighted sum of the cross products with the other block's vectors, and in w of the dot products.
  [[nodiscard]] glm::dvec4 sum_products(const VectorBlock& other, const Numbers& weights) const;

  Numbers x, y, z;
  std::size_t padded_size;
};

/// Calls add(sums, block) for each block of a list of `count` rows, and returns the totals of these N
/// vectors.
template <std::size_t N, class Add>
std::array<glm::dvec4, N> sum_blocks(const std::uint32_t* list, std::size_t count, Add&& add) {
  const auto add_block = [&](std::array<glm::dvec4, N>& sums, std::size_t block) {
    add(sums, BlockRows{list, block * kBlockSize, std::min(kBlockSize, count - block * kBlockSize)});
  };
  return ordered_sums<N>(divide_up(count, kBlockSize), add_block, kTermsPerChunk / kBlockSize);
}

template <class Work>
void for_blocks(const std::uint32_t* list, std::size_t count, Work&& work) {
  sum_blocks<1>(list, count, [&](auto& /*sums*/, BlockRows rows) { work(rows); });
}

/// Sets each of `results` to the number that work(block) returns for the same entry of the list.
template <class Work>
void map_blocks(const std::uint32_t* list, std::span<double> results, Work&& work) {
  for_blocks(list, results.size(), [&](BlockRows rows) {
    const Numbers numbers = work(rows);
    std::copy_n(numbers.begin(), rows.size, &results[rows.first]);
  });
}

}  // namespace sombrero::cpu
