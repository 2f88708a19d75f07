#include "analysis/array_gravity.h"
#include "support.h"

namespace sombrero::python {
namespace {

/// Of float32 or float64.
using AnyRows = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using Results = nb::ndarray<double, nb::c_contig, nb::device::cpu>;

StridedRows rows_in(const AnyRows& array) {
  return {array.data(),    array.dtype() == nb::dtype<float>(),
          array.shape(0),  static_cast<int>(array.shape(1)),
          array.stride(0), array.stride(1)};
}

}  // namespace

void bind_gravity(nb::module_& module) {
  module.def(
      "gravity",
      [](const Scene& scene, const AnyRows& position, const AnyRows& mass,
         const std::optional<AnyRows>& points, const Results& acceleration, const Results& potential) {
        const GravityArrays arrays{rows_in(position),
                                   rows_in(mass),
                                   points ? std::optional(rows_in(*points)) : std::nullopt,
                                   {acceleration.data(), acceleration.size()},
                                   {potential.data(), potential.size()}};
        without_gil([&](Progress& progress) { find_gravity(scene, arrays, say, progress); });
      },
      nb::arg("scene"), nb::arg("position"), nb::arg("mass"), nb::arg("points").none(),
      nb::arg("acceleration"), nb::arg("potential"));
}

}  // namespace sombrero::python
