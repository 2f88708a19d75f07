#pragma once

#include <complex>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// Complex values on a periodic cube of nodes, x fastest. Its results do not depend on the thread count.
class FourierCube {
 public:
  using Complex = std::complex<float>;

  /// Of zeros.
  explicit FourierCube(int side) : side_(side), values_(static_cast<std::size_t>(side) * side * side) {}

  Complex& operator[](std::size_t index) { return values_[index]; }
  const Complex& operator[](std::size_t index) const { return values_[index]; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

  /// The whole waves across the cube that an entry stands for, from -side / 2 up.
  [[nodiscard]] glm::ivec3 wave_at(std::size_t index) const {
    const glm::ivec3 place(index % side_, index / side_ % side_, index / side_ / side_);
    return (place + side_ / 2) % side_ - side_ / 2;
  }
  /// For a node or a wave within one side of the cube.
  [[nodiscard]] std::size_t index_of(const glm::ivec3& place) const {
    const glm::ivec3 inside = (place + side_) % side_;
    return (static_cast<std::size_t>(inside.z) * side_ + inside.y) * side_ + inside.x;
  }

  /// Each wave becomes the sum over the nodes of f exp(-i k x), with no division.
  void to_waves() { transform(false); }
  void to_nodes() { transform(true); }

 private:
  void transform(bool inverse);

  int side_;
  std::vector<Complex> values_;
};

}  // namespace sombrero
