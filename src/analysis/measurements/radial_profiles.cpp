// One galaxy's rotation curve, and its density and dispersion profiles.

#include "analysis/measurements/measurement.h"

namespace sombrero::analysis {
namespace {

Result compute_rotation_curve(Observation& now, const Arguments& arguments) {
  const std::vector<double> radii = radii_of(now, arguments);
  const auto curves = galaxy_of(now, arguments).rotation_curves(radii);
  Result result{.tables = {{"radii", {{"radius", kLengthUnit, radii}}}}};
  std::vector<Column>& columns = result.tables[0].columns;
  columns.push_back({"rotation", kSpeedUnit, total_rotation_curve(curves, radii.size())});
  for (const auto& [component, speeds] : curves)
    columns.push_back({.name = "rotation", .unit = kSpeedUnit, .values = speeds, .component = component});
  const std::vector<Galaxy>& galaxies = now.scene().galaxies;
  const auto index = arguments.number<std::size_t>(kGalaxyOption);
  if (index < galaxies.size() && galaxies[index].observed_speed > 0)
    result.scalars.columns.push_back({"observed_speed", kSpeedUnit, {galaxies[index].observed_speed}});
  return result;
}

/// Shows an outward force as zero speed, and hides components that hardly contribute to the total.
void trim_rotation_curves(std::vector<Curve>& curves, const Result& /*result*/) {
  for (Curve& curve : curves) {
    for (glm::dvec2& point : curve.points) point.y = std::max(point.y, 0.0);
  }
  const auto peak_of = [](const Curve& curve) {
    return std::ranges::max(curve.points, {}, [](const glm::dvec2& point) { return point.y; }).y;
  };
  const double least = 0.03 * peak_of(curves[0]);
  std::erase_if(curves, [&](const Curve& curve) { return peak_of(curve) < least; });
}

Result compute_profiles(Observation& now, const Arguments& arguments) {
  using Shell = GalaxyStructure::Shell;
  const std::vector<double> radii = radii_of(now, arguments);
  Table table{"radii", {{"radius", kLengthUnit, radii}}};
  for (const auto& [component, shells] : galaxy_of(now, arguments).profiles(radii)) {
    for (Column column :
         {column_of("density", {{.length = -now.scene().axes(), .mass = 1}}, shells, &Shell::density),
          column_of("dispersion", kSpeedUnit, shells, &Shell::dispersion),
          column_of("radial_dispersion", kSpeedUnit, shells, &Shell::radial_dispersion)}) {
      column.component = component;
      table.columns.push_back(std::move(column));
    }
  }
  return {.tables = {table}};
}

/// Hides empty shells, and components that occupy too few to form a curve.
void trim_profiles(std::vector<Curve>& curves, const Result& /*result*/) {
  for (Curve& curve : curves)
    std::erase_if(curve.points, [](const glm::dvec2& point) { return !(point.y > 0); });
  std::erase_if(curves, [](const Curve& curve) { return curve.points.size() <= 2; });
}

Plot profile_plot(const std::string& column, const std::string& title, bool logarithmic) {
  return {.name = column,
          .title = title,
          .table = "radii",
          .x = {"radius", "radius", logarithmic},
          .y = {column, column, logarithmic},
          .trim = trim_profiles,
          .section = "Structure"};
}

}  // namespace

Measurement rotation_curve_measurement() {
  return {.name = "rotation_curve",
          .command = "rotation-curve",
          .help = "Measure a galaxy's circular speed, in total and from each component's gravity",
          .subject = Subject::galaxy,
          .options = {kRadiiOption, kGalaxyOption},
          .compute = compute_rotation_curve,
          .plots = {{.name = "rotation",
                     .title = "Rotation curve",
                     .table = "radii",
                     .x = {"radius", "radius"},
                     .y = {"rotation", "circular speed"},
                     .legend = "total",
                     .level = {"observed_speed", "observed"},
                     .trim = trim_rotation_curves,
                     .lines = 14}},
          .suits_window = has_static_space};
}

Measurement profiles_measurement() {
  return {.name = "profiles",
          .command = "profiles",
          .help = "Measure the density and velocity dispersion of each of a galaxy's components",
          .subject = Subject::galaxy,
          .options = {kRadiiOption, kGalaxyOption},
          .compute = compute_profiles,
          .plots = {profile_plot("density", "Density", true),
                    profile_plot("dispersion", "Velocity dispersion", false)},
          .suits_window = has_static_space};
}

}  // namespace sombrero::analysis
