#pragma once

#include <span>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// Vectors in float32 or float64, which are converted to other units as they are read.
struct VectorView {
  const Record* records = nullptr;  // read only if there are no precise values
  const double* precise = nullptr;
  std::size_t stride = 3;  // between the precise vectors
  Vec3 origin{0};
  double unit = 1;

  /// It reads `float64`, unless that is empty.
  template <class Precise = Vec3>
  static VectorView of(std::span<const Record> float32, std::span<const Precise> float64,
                       const Vec3& origin = Vec3(0), double unit = 1) {
    return {float32.data(), float64.empty() ? nullptr : &float64[0].x, sizeof(Precise) / sizeof(double),
            origin, unit};
  }

  Vec3 operator[](std::size_t row) const {
    if (precise == nullptr) return origin + unit * Vec3(records[row]);
    const double* const value = precise + row * stride;
    return origin + unit * Vec3(value[0], value[1], value[2]);
  }
  void copy_to(std::span<Vec3> values) const {
    const VectorView view = *this;  // which the stores below cannot alias
#pragma omp parallel for firstprivate(view) if (values.size() > kRecordsWorthThreads)
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = view[i];
  }
};

}  // namespace sombrero
