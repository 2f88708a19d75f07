// Conversions between a scene's coordinates and the sky.

#include "run.h"
#include "scene/sun_frame.h"

namespace sombrero::python {
namespace {

/// The Sun of a run as it is now, or without a run, that of the scene at its start.
SunFrame sun_for_python(const Scene& scene, Run* run) {
  require_sky(scene, "the sky");
  if (run == nullptr) return sun_frame(scene, {});
  return without_gil([&](Progress&) { return sun_frame(scene, run->simulation().snapshot()); });
}

/// Applies `convert` to each row of six numbers.
template <class To, class From>
Numpy<double> converted_rows(const InputArray<double>& rows, const auto& convert) {
  static_assert(sizeof(To) == 6 * sizeof(double) && sizeof(From) == sizeof(To));
  const std::vector<From> given = from_numpy<From>(rows);
  std::vector<To> result(given.size());
  without_gil([&](Progress&) {
#pragma omp parallel for if (given.size() > kRecordsWorthThreads)
    for (std::size_t i = 0; i < given.size(); ++i) result[i] = convert(given[i]);
  });
  return to_numpy(std::move(result));
}

}  // namespace

void bind_sky(nb::module_& module) {
  nb::class_<SunFrame>(module, "SunFrame")
      .def(
          "__init__",
          [](SunFrame* sun, const Scene& scene, Run* run) { new (sun) SunFrame(sun_for_python(scene, run)); },
          nb::arg("scene"), nb::arg("run").none())
      .def("to_sky",
           [](const SunFrame& sun, const InputArray<double>& rows) {
             return converted_rows<SkyPoint, PhasePoint>(
                 rows, [&](const PhasePoint& point) { return sun.to_sky(point); });
           })
      .def("from_sky", [](const SunFrame& sun, const InputArray<double>& rows) {
        return converted_rows<PhasePoint, SkyPoint>(rows,
                                                    [&](const SkyPoint& star) { return sun.from_sky(star); });
      });
}

}  // namespace sombrero::python
