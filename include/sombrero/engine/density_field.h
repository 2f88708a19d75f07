#pragma once

#include <span>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// A square or cubic grid of the density of any quantity: deposit, blur, then read a value or a gradient. It
/// covers [0, side) on each axis, and ignores z in 2D. Values are per unit of area, or of volume.
///
/// Depositing and reading both spread a point over three cells per axis, which together add half a square
/// cell to a blur's variance. Bad arguments throw InputError. Const calls are safe from many threads.
class DensityField {
 public:
  struct Shape {
    int dimensions = 2;
    int cells = 256;  // along a side
    double side = 1;
    bool periodic = false;  // if false, the field is zero outside, and anything beyond an edge is lost
  };

  /// Zero everywhere.
  explicit DensityField(const Shape& shape);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] double cell_size() const { return shape_.side / shape_.cells; }
  /// The cells' densities, with x varying fastest. Cell i is centred on (i + 0.5) cell sizes.
  [[nodiscard]] std::span<float> values() { return values_; }
  [[nodiscard]] std::span<const float> values() const { return values_; }

  void deposit(const Vec3& position, double amount);
  void scale(double factor);
  /// Convolves with a Gaussian of this standard deviation, from 0 to the side. The cost is the cell count
  /// times the width.
  [[nodiscard]] DensityField blurred(double width) const;

  [[nodiscard]] double value_at(const Vec3& position) const { return sample(position).w; }
  /// The exact gradient of value_at(), which is continuous.
  [[nodiscard]] Vec3 gradient_at(const Vec3& position) const { return sample(position); }
  /// The integral over the whole image.
  [[nodiscard]] double total() const;

 private:
  /// The gradient, and then the value.
  [[nodiscard]] glm::dvec4 sample(const Vec3& position) const;
  [[nodiscard]] double cell_volume() const;

  Shape shape_;
  std::vector<float> values_;
};

}  // namespace sombrero
