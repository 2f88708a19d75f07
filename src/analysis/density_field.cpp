#include "sombrero/engine/density_field.h"

#include <algorithm>
#include <numeric>

#include "compute/cpu/image_blur.h"
#include "numerics/smoothing.h"
#include "platform/big_vector.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

std::size_t checked_cell_count(const DensityField::Shape& shape) {
  constexpr double kMostCells = 1 << 30;  // the blur counts them in an int
  constexpr double kCopies = 3;           // that exist while one is blurred
  if (shape.dimensions != 2 && shape.dimensions != 3)
    throw InputError("a field has 2 or 3 dimensions, not {}", shape.dimensions);
  if (!(shape.side > 0 && std::isfinite(shape.side)))
    throw InputError("a field's side must be a number above 0, not {}", shape.side);
  const double count = std::pow(shape.cells, shape.dimensions);
  const double most = std::min(kMostCells, static_cast<double>(usable_memory()) / (kCopies * sizeof(float)));
  if (shape.cells < 1 || count > most) {
    throw InputError("a field in {}D has from 1 to {:.0f} cells a side here, not {}", shape.dimensions,
                     std::floor(std::pow(most + 0.5, 1.0 / shape.dimensions)), shape.cells);
  }
  return static_cast<std::size_t>(count);
}

/// Calls visit(index, weights) for each cell under a point's cloud. The first three weights are the
/// gradient of the cell's share with respect to the point's position in cells. The fourth is the share.
template <class Visit>
void for_cells_under(const DensityField::Shape& shape, const Vec3& position, Visit&& visit) {
  const int cells = shape.cells;
  glm::ivec3 middle(0);
  std::array<std::array<double, 3>, 3> share = {{{}, {}, {0, 1, 0}}};
  std::array<std::array<double, 3>, 3> slope{};
  for (int axis = 0; axis < shape.dimensions; ++axis) {
    const double part = position[axis] / shape.side;
    if (!std::isfinite(part))
      throw InputError("a field needs a finite position, and {} is {}", "xyz"[axis], position[axis]);
    const double in_cells =
        shape.periodic ? cells * glm::fract(part) : std::clamp(cells * part, -2.0, cells + 2.0);
    const double right = glm::fract(in_cells);
    middle[axis] = static_cast<int>(std::floor(in_cells));
    share[axis] = cloud_weights(right);
    slope[axis] = {right - 1, 1 - 2 * right, right};
  }
  for (int n = 0; n < integer_power(3, shape.dimensions); ++n) {
    const glm::ivec3 k(n % 3, n / 3 % 3, shape.dimensions == 3 ? n / 9 : 1);
    const glm::ivec3 cell = shape.periodic ? (middle + k - 1 + cells) % cells : middle + k - 1;
    if (cell != glm::clamp(cell, 0, cells - 1)) continue;
    const Vec3 w(share[0][k.x], share[1][k.y], share[2][k.z]);
    visit((cell.z * cells + cell.y) * cells + cell.x,
          glm::dvec4(slope[0][k.x] * w.y * w.z, w.x * slope[1][k.y] * w.z, w.x * w.y * slope[2][k.z],
                     w.x * w.y * w.z));
  }
}

}  // namespace

DensityField::DensityField(const Shape& shape) : shape_(shape), values_(checked_cell_count(shape)) {}

double DensityField::cell_volume() const { return std::pow(cell_size(), shape_.dimensions); }

void DensityField::deposit(const Vec3& position, double amount) {
  const double density = amount / cell_volume();
  if (!(std::abs(density) <= std::numeric_limits<float>::max()))
    throw InputError("depositing {} gives a density of {}, which a float cannot hold", amount, density);
  for_cells_under(shape_, position, [&](int index, const glm::dvec4& weights) {
    values_[index] += static_cast<float>(density * weights.w);
  });
}

void DensityField::scale(double factor) {
  if (!std::isfinite(factor)) throw InputError("a field cannot be scaled by {}", factor);
  for (float& value : values_) value = static_cast<float>(value * factor);
}

DensityField DensityField::blurred(double width) const {
  if (!(width >= 0 && width <= shape_.side))
    throw InputError("a blur's width must be from 0 to the field's side, {}, not {}", shape_.side, width);
  const std::vector<float> taps = unit_gaussian_taps(width / cell_size());
  DensityField result = *this;
  std::vector<float> spare(values_.size());
  for (int axis = 0; axis < shape_.dimensions; ++axis) {
    cpu::blur_axis({shape_.dimensions, shape_.cells, shape_.periodic}, axis, taps, result.values_.data(),
                   spare.data());
    result.values_.swap(spare);
  }
  return result;
}

glm::dvec4 DensityField::sample(const Vec3& position) const {
  glm::dvec4 sum(0);
  for_cells_under(shape_, position, [&](int index, const glm::dvec4& weights) {
    sum += weights * static_cast<double>(values_[index]);
  });
  return {Vec3(sum) / cell_size(), sum.w};
}

double DensityField::total() const {
  return cell_volume() * std::accumulate(values_.begin(), values_.end(), 0.0);
}

}  // namespace sombrero
