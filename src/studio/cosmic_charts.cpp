#include "studio/cosmic_charts.h"

#include "scene/expansion.h"
#include "scene/gas_scale.h"

namespace sombrero::studio {
namespace {

bool has_cosmic_units(const Scene& scene) {
  return scene.cosmology.expands() && scene.units != UnitSystem::n_body;
}

double length_on_chart(const Scene& scene) { return has_cosmic_units(scene) ? megaparsec_over_h(scene) : 1; }

render::Axis cosmic_axis(std::span<const BoxSurvey> surveys, const std::string& name, const char* unit) {
  return {!surveys.empty() && has_cosmic_units(surveys[0].scene) ? name + " (" + unit + ")" : name, true};
}

/// Each point is x, the measurement and the theory.
void add_beside_theory(render::Chart& chart, std::size_t index, const std::string& name,
                       const char* theory_name, const std::vector<Vec3>& points) {
  render::Series measured{.name = name, .colour = render::distinct_colour(index), .dotted = true};
  render::Series theory{
      .name = index == 0 ? theory_name : name + ", in theory", .colour = measured.colour, .dashed = true};
  for (const Vec3& point : points) {
    if (point.y > 0) measured.points.emplace_back(point.x, point.y);
    if (point.z > 0) theory.points.emplace_back(point.x, point.z);
  }
  chart.series.push_back(std::move(measured));
  if (!theory.points.empty()) chart.series.push_back(std::move(theory));
}

}  // namespace

render::Chart power_chart(std::span<const BoxSurvey> surveys) {
  render::Chart chart{cosmic_axis(surveys, "wavenumber", "h/Mpc"),
                      cosmic_axis(surveys, "power", "(Mpc/h)^3")};
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    const double length = length_on_chart(surveys[i].scene), volume = std::pow(length, 3);
    std::vector<Vec3> points;
    for (const PowerSpectrum::Band& band : surveys[i].power.bands) {
      if (band.wavenumber < surveys[i].power.nyquist)
        points.emplace_back(band.wavenumber * length, band.power / volume, band.linear / volume);
    }
    add_beside_theory(chart, i, surveys[i].name, "linear theory", points);
  }
  return chart;
}

render::Chart mass_function_chart(std::span<const BoxSurvey> surveys) {
  render::Chart chart{cosmic_axis(surveys, "halo mass", "Msun/h"),
                      cosmic_axis(surveys, "dn / d ln M", "(h/Mpc)^3")};
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    const Scene& scene = surveys[i].scene;
    const double volume = std::pow(length_on_chart(scene), 3);
    const double mass = has_cosmic_units(scene) ? solar_masses_in_unit(scene.units) * scene.cosmology.h() : 1;
    std::vector<Vec3> points;
    for (const MassBin& bin : surveys[i].mass_function)
      points.emplace_back(bin.mass * mass, bin.density * volume, bin.expected * volume);
    add_beside_theory(chart, i, surveys[i].name, "Watson et al. 2013", points);
  }
  return chart;
}

}  // namespace sombrero::studio
