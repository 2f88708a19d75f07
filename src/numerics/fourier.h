#pragma once

#include <complex>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// Complex values on a periodic cubic grid, with x varying fastest, and their fast Fourier transform. Results
/// do not depend on the thread count.
class FourierCube {
 public:
  using Complex = std::complex<float>;

  /// All values start at zero.
  explicit FourierCube(int side) : side_(side), values_(static_cast<std::size_t>(side) * side * side) {}

  Complex& operator[](std::size_t index) { return values_[index]; }
  const Complex& operator[](std::size_t index) const { return values_[index]; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

  /// The integer wave vector of an entry, with components from -side / 2 upwards.
  [[nodiscard]] glm::ivec3 wave_vector_at(std::size_t index) const {
    const glm::ivec3 node(index % side_, index / side_ % side_, index / side_ / side_);
    return (node + side_ / 2) % side_ - side_ / 2;
  }
  /// The index of a grid node or a wave vector. Coordinates wrap, and may be up to one side out of range.
  [[nodiscard]] std::size_t index_of(const glm::ivec3& node) const {
    const glm::ivec3 inside = (node + side_) % side_;
    return (static_cast<std::size_t>(inside.z) * side_ + inside.y) * side_ + inside.x;
  }

  /// The forward transform, without normalisation: each mode becomes the sum of f exp(-i k x) over the nodes.
  void to_fourier_space() { transform(false); }
  void to_real_space() { transform(true); }

 private:
  void transform(bool inverse);

  int side_;
  std::vector<Complex> values_;
};

}  // namespace sombrero
