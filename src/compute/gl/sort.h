#pragma once

// Prefix sums and sorting on the device. Neither waits, nor allocates after construction, and their results
// do not depend on the order of invocations. Both rebind the image units of sort_layout.glsl.h.

#include <array>
#include <vector>

#include "compute/gl/program.h"

namespace sombrero::gpu {

/// The exclusive prefix sum, x_k = sum_(j<k) x_j. Of flags, it gives each flagged item its place in a
/// compacted list.
class Scan {
 public:
  explicit Scan(std::size_t capacity);
  /// Works in place, on the first `count` texels of an R32UI buffer.
  void run(const gl::TexelBuffer& terms, std::size_t count) { run(terms, count, 0); }

 private:
  void run(const gl::TexelBuffer& terms, std::size_t count, std::size_t depth);

  std::vector<gl::TexelBuffer> totals_;  // of the blocks, of the blocks of those, and so on
  gl::Program sum_, scan_;
};

/// A stable radix sort of values by their keys, from the least significant digit.
class RadixSort {
 public:
  explicit RadixSort(std::size_t capacity);

  /// Both are R32UI. The caller fills them, and run() leaves them sorted.
  [[nodiscard]] const gl::TexelBuffer& keys() const { return keys_[0]; }
  [[nodiscard]] const gl::TexelBuffer& values() const { return values_[0]; }
  /// Only that many of the lowest bits of a key may be set.
  void run(std::size_t count, int bits);

 private:
  std::array<gl::TexelBuffer, 2> keys_, values_;
  gl::TexelBuffer counts_;
  Scan scan_;
  gl::Program count_, scatter_;
};

}  // namespace sombrero::gpu
