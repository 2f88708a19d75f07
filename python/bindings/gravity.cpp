#include "analysis/array_gravity.h"
#include "platform/big_vector.h"
#include "support.h"

namespace sombrero::python {
namespace {

/// A two-dimensional array of float32 or float64, with any strides.
using AnyRows = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;

StridedRows rows_in(const AnyRows& array) {
  return {array.data(),    array.dtype() == nb::dtype<float>(),
          array.shape(0),  static_cast<int>(array.shape(1)),
          array.stride(0), array.stride(1)};
}

std::pair<Numpy<double>, Numpy<double>> gravity(const Scene& scene, const AnyRows& position,
                                                const AnyRows& mass, const std::optional<AnyRows>& points) {
  const std::size_t count = points.value_or(position).shape(0);
  const std::size_t axes = scene.axes();
  BigVector<double> acceleration(count * axes);
  BigVector<double> potential(count);
  const GravityArrays arrays{rows_in(position), rows_in(mass),
                             points ? std::optional(rows_in(*points)) : std::nullopt, acceleration,
                             potential};
  without_gil([&](Progress& progress) { find_gravity(scene, arrays, say, progress); });
  return {to_numpy<double>(std::move(acceleration), {count, axes}),
          to_numpy<double>(std::move(potential), {count})};
}

}  // namespace

void bind_gravity(nb::module_& module) {
  module.def("gravity", gravity, nb::arg("scene"), nb::arg("position"), nb::arg("mass"),
             nb::arg("points").none());
}

}  // namespace sombrero::python
