#pragma once

// Charts of how the methods perform. Those of measurements are in measurement_chart.h.

#include "render/chart.h"
#include "sombrero/engine/comparison.h"
#include "studio/report.h"

namespace sombrero::studio {

/// Time against particle count on logarithmic axes, with the count at which each method overtakes direct.
render::Chart sweep_chart(std::span<const Measurement> results);
render::Chart error_histogram(std::span<const Measurement> results);

render::Chart energy_chart(const Report& report);
render::Chart divergence_chart(const Report& report);
render::Chart timing_chart(const Report& report);

/// Writes an SVG file if the name ends so, and else a PNG.
void save_chart(const std::string& path, const render::Chart& chart,
                render::Paper paper = render::Paper::dark);

}  // namespace sombrero::studio
