#include "analysis/measurements/log_columns.h"

#include "analysis/measurements/scalars.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::analysis {

std::vector<std::pair<std::string, double>> log_columns(Simulation& simulation, std::vector<double>& radii) {
  constexpr std::size_t kMostGalaxies = 16;
  Observation now(simulation);
  const GalaxyStructure& galaxy = now.galaxy(0);
  if (radii.empty()) {
    const double reference = galaxy.visible_radius() > 0 ? galaxy.visible_radius() : 1;
    // They are rounded as in the header, from which a resumed run reads them.
    for (const double part : {0.25, 0.5, 1.0, 1.5, 2.0, 3.0})
      radii.push_back(parse_number(fmt::format("{:.3g}", part * reference)).value_or(1));
  }

  std::vector<std::pair<std::string, double>> columns;
  const auto add_group = [&](LogGroup group, std::size_t index = 0) {
    const std::string suffix = group == LogGroup::each_galaxy ? fmt::format("_{}", index + 1) : "";
    for (const Scalar& scalar : scalars()) {
      const std::optional<Column> column = scalar.group == group ? scalar.measure(now, index) : std::nullopt;
      for (std::size_t part = 0; column && column->applies && part < column->width(); ++part)
        columns.emplace_back(column->heading(part) + suffix, column->values[part]);
    }
  };
  const auto add_at = [&](std::size_t r, std::string_view name, Component component, double value) {
    columns.emplace_back(fmt::format("{}_{}_at_{:.3g}", name, name_of(component), radii[r]), value);
  };
  // Gas turns into stars, and the columns must not come and go with them.
  const auto with_gas_and_stars = [&](auto by_component) {
    for (const Component component : {Component::gas, Component::star}) {
      if (now.scene().gas.model == GasModel::galactic) by_component[component].resize(radii.size());
    }
    return by_component;
  };

  add_group(LogGroup::first);
  const auto curves = with_gas_and_stars(galaxy.rotation_curves(radii));
  for (const auto& [component, speeds] : curves) {
    columns.emplace_back(fmt::format("half_mass_radius_{}", name_of(component)),
                         galaxy.half_mass_radius(component));
    for (std::size_t r = 0; r < radii.size(); ++r) add_at(r, "rotation", component, speeds[r]);
  }
  const std::vector<double> total = total_rotation_curve(curves, radii.size());
  for (std::size_t r = 0; r < radii.size(); ++r)
    columns.emplace_back(fmt::format("rotation_at_{:.3g}", radii[r]), std::max(total[r], 0.0));

  const std::size_t last = std::min<std::size_t>(now.snapshot().particles.galaxy.back(), kMostGalaxies - 1);
  for (std::size_t index = 0; index <= last; ++index) add_group(LogGroup::each_galaxy, index);
  add_group(LogGroup::after_galaxies);
  for (const auto& [component, shells] : with_gas_and_stars(galaxy.profiles(radii))) {
    for (std::size_t r = 0; r < radii.size(); ++r) {
      add_at(r, "density", component, shells[r].density);
      add_at(r, "dispersion", component, shells[r].dispersion);
    }
  }
  add_group(LogGroup::end);
  return columns;
}

}  // namespace sombrero::analysis
