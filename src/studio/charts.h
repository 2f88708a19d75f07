#pragma once

// The charts of the lab and the live plots.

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
/// From the stars' birth times.
render::Chart star_formation_chart(const Report& report);
render::Chart rotation_chart(const Report& report);
// These show the galaxy whose rotation curve is measured.
render::Chart density_chart(const Report& report);
render::Chart dispersion_chart(const Report& report);
render::Chart centre_chart(const Report& report);
render::Chart bound_mass_chart(const Report& report);
render::Chart pattern_speed_chart(const Report& report);

/// Writes an SVG file if the name ends so, and else a PNG.
void save_chart(const std::string& path, const render::Chart& chart,
                render::Paper paper = render::Paper::dark);

}  // namespace sombrero::studio
