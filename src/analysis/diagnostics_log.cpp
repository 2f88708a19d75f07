#include "sombrero/engine/diagnostics_log.h"

#include <sstream>

#include "analysis/energy_check.h"
#include "analysis/log_kinship.h"
#include "engine/table_ending.h"
#include "io/safekeeping/earlier_files.h"
#include "io/safekeeping/output_lock.h"
#include "scene/expansion.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/files.h"

namespace sombrero {
namespace {

constexpr std::string_view kTotalRotation = ",rotation_at_";
constexpr std::size_t kMostGalaxies = 16;

std::vector<double> radii_named_in(const std::string& header) {
  std::vector<double> radii;
  for (std::size_t at = header.find(kTotalRotation); at != std::string::npos;
       at = header.find(kTotalRotation, at)) {
    at += kTotalRotation.size();
    radii.push_back(parse_number(header.substr(at, header.find(',', at) - at)).value_or(1));
  }
  return radii;
}

/// Returns whether the file is a log that this run goes on with.
bool settle_earlier_log(const std::string& path, Simulation& simulation, EarlierLog earlier_log) {
  if (!io::holds_result(path)) return false;
  const LogKinship kinship = earlier_log == EarlierLog::resume
                                 ? LogKinship::leads_here
                                 : kinship_of_log(path, simulation, std::nullopt);
  if (earlier_log == EarlierLog::keep && kinship != LogKinship::leads_here)
    io::AsideFolders({path}).copy(path);
  return kinship != LogKinship::unrelated && simulation.steps() > 0;
}

}  // namespace

DiagnosticsLog::DiagnosticsLog(const std::string& path, Simulation& simulation, EarlierLog earlier_log)
    : path_(path), lock_(std::make_shared<io::OutputLock>(path)) {
  require_table_ending(path);
  const bool goes_on = settle_earlier_log(path, simulation, earlier_log);
  std::istringstream earlier(goes_on ? io::read_text_file(path) : "");
  std::string line;
  std::getline(earlier, line);
  radii_ = radii_named_in(line);
  Row row = make_row(simulation);
  // An earlier release's log lacks the last columns, and goes on without them.
  if (line.find(kTotalRotation) != std::string::npos && row.header.starts_with(line + ",")) {
    most_columns_ = 1 + std::ranges::count(line, ',');
    row = make_row(simulation);
  }
  std::string kept = row.header + '\n';
  bool has_present_row = false;  // which stays as it is, since a saved run knows its log by that row
  if (line == row.header) {
    const auto steps = static_cast<double>(simulation.steps());
    while (std::getline(earlier, line) && !earlier.eof()) {
      const double step = parse_number(line.substr(0, line.find(','))).value_or(HUGE_VAL);
      if (step > steps) break;
      kept += line + '\n';
      last_row_ = line;
      has_present_row = step == steps;
    }
    io::write_file(path, std::exchange(kept, ""));
  } else if (!line.empty()) {
    std::filesystem::rename(path, io::unused_path(path));
  }
  file_.open(path, std::ios::binary | (kept.empty() ? std::ios::app : std::ios::trunc));
  if (!has_present_row) write(kept + (last_row_ = row.values));
  lock_->seal();
}

void DiagnosticsLog::add_row(Simulation& simulation) {
  std::string row = make_row(simulation).values;
  write(row);
  last_row_ = std::move(row);
}

void DiagnosticsLog::write(const std::string& text) {
  if (!(file_ << text << '\n').flush()) throw Failure("{}: the log could not be written", path_);
}

DiagnosticsLog::Row DiagnosticsLog::make_row(Simulation& simulation) {
  const Snapshot now = simulation.snapshot();
  const Diagnostics totals = diagnose(simulation, now);
  const GalaxyStructure galaxy(simulation.scene(), now);
  if (radii_.empty()) {
    const double reference = galaxy.visible_radius() > 0 ? galaxy.visible_radius() : 1;
    for (const double part : {0.25, 0.5, 1.0, 1.5, 2.0, 3.0})
      radii_.push_back(
          parse_number(fmt::format("{:.3g}", part * reference)).value_or(1));  // as the header has them
  }

  Row row{.values = fmt::format("{}", simulation.steps())};
  std::int64_t columns = 1;
  const auto add = [&](const std::string& name, double value) {
    if (++columns > most_columns_) return;
    row.header += "," + name;
    row.values += fmt::format(",{}", value);
  };
  add("time", totals.time);
  add("kinetic_energy", totals.kinetic);
  add("potential_energy", totals.potential);
  add("total_energy", totals.energy());
  for (int axis = 0; axis < 3; ++axis) add(fmt::format("momentum_{}", "xyz"[axis]), totals.momentum[axis]);
  for (int axis = 0; axis < 3; ++axis)
    add(fmt::format("angular_momentum_{}", "xyz"[axis]), totals.angular_momentum[axis]);
  add("virial_ratio", totals.virial_ratio);
  for (std::size_t k = 0; k < totals.lagrangian_radii.size(); ++k) {
    add(fmt::format("lagrangian_radius_{:.0f}", 100 * Diagnostics::kLagrangianParts[k]),
        totals.lagrangian_radii[k]);
  }
  add("bar_strength", galaxy.bar_strength());
  add("disc_thickness", galaxy.disc_thickness());

  std::vector<double> total2(radii_.size());
  // Gas turns into stars, and the columns must not come and go with them.
  const auto with_gas_and_stars = [&](auto by_component) {
    for (const Component component : {Component::gas, Component::star}) {
      if (simulation.scene().gas.model == GasModel::galactic) by_component[component].resize(radii_.size());
    }
    return by_component;
  };
  for (const auto& [component, speeds] : with_gas_and_stars(galaxy.rotation_curves(radii_))) {
    add(fmt::format("half_mass_radius_{}", name_of(component)), galaxy.half_mass_radius(component));
    for (std::size_t r = 0; r < radii_.size(); ++r) {
      add(fmt::format("rotation_{}_at_{:.3g}", name_of(component), radii_[r]), speeds[r]);
      total2[r] += speeds[r] * std::abs(speeds[r]);
    }
  }
  for (std::size_t r = 0; r < radii_.size(); ++r)
    add(fmt::format("rotation_at_{:.3g}", radii_[r]), std::sqrt(std::max(total2[r], 0.0)));

  const auto add_galaxy = [&](const GalaxyStructure& each, std::size_t index) {
    for (int axis = 0; axis < 3; ++axis)
      add(fmt::format("centre_{}_{}", "xyz"[axis], index + 1), each.centre()[axis]);
    add(fmt::format("bound_mass_{}", index + 1), each.bound_mass());
  };
  add_galaxy(galaxy, 0);
  for (std::size_t index = 1; index <= std::min<std::size_t>(now.particles.galaxy.back(), kMostGalaxies - 1);
       ++index)
    add_galaxy(GalaxyStructure(simulation.scene(), now, index), index);
  add("pattern_speed", galaxy.pattern_speed());
  for (const auto& [component, shells] : with_gas_and_stars(galaxy.profiles(radii_))) {
    for (std::size_t r = 0; r < radii_.size(); ++r) {
      add(fmt::format("density_{}_at_{:.3g}", name_of(component), radii_[r]), shells[r].density);
      add(fmt::format("dispersion_{}_at_{:.3g}", name_of(component), radii_[r]), shells[r].dispersion);
    }
  }
  if (simulation.scene().cosmology.expands()) {
    add("redshift", redshift_at(totals.scale_factor));
    add("layzer_irvine_energy", energies_of(totals).conserved());
  }
  if (simulation.scene().gas.flows()) {
    add("thermal_energy", totals.thermal);
    add("gas_mass", totals.gas_mass);
    add("star_formation_rate", totals.star_formation_rate);
  }
  if (does_work(simulation)) {
    add("work", totals.work);
    add("conserved_energy", energies_of(totals).conserved());
  }
  if (const std::optional<MasslessEnergy> massless = massless_energy(simulation))
    add("massless_energy", massless->conserved);
  return row;
}

}  // namespace sombrero
