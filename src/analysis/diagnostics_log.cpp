#include "sombrero/engine/diagnostics_log.h"

#include <map>
#include <sstream>

#include "analysis/log_relation.h"
#include "analysis/measurements/hosts.h"
#include "analysis/measurements/scalars.h"
#include "analysis/separate_systems.h"
#include "engine/table_ending.h"
#include "io/safekeeping/earlier_files.h"
#include "io/safekeeping/output_lock.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/files.h"

namespace sombrero {
namespace {

constexpr std::string_view kTotalRotation = ",rotation_at_";

/// The headings and present values of the log's columns after `step`. `radii` are those of the rotation
/// curves and profiles. If it is empty they are chosen, to be passed again for the later rows. So is the
/// number of `galaxies`, if it is 0.
std::vector<std::pair<std::string, double>> log_columns(Simulation& simulation, std::vector<double>& radii,
                                                        std::size_t& galaxies) {
  using analysis::LogGroup;
  constexpr std::size_t kMostGalaxies = 16;
  analysis::Observation now(simulation);
  const GalaxyStructure& galaxy = now.galaxy(0);
  if (radii.empty()) {
    const double reference = galaxy.visible_radius() > 0 ? galaxy.visible_radius() : 1;
    // They are rounded as in the header, from which a resumed run reads them.
    for (const double part : {0.25, 0.5, 1.0, 1.5, 2.0, 3.0})
      radii.push_back(parse_number(fmt::format("{:.3g}", part * reference)).value_or(1));
  }

  std::vector<std::pair<std::string, double>> columns;
  const auto add_group = [&](LogGroup group, std::optional<std::size_t> index = {}) {
    const std::string suffix = index ? fmt::format("_{}", *index + 1) : "";
    for (const analysis::Scalar& scalar : analysis::scalars()) {
      const std::optional<analysis::Column> column = scalar.group == group && scalar.is_followed(now.scene())
                                                         ? scalar.measure(now, index)
                                                         : std::nullopt;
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

  // Galaxies without labels may merge, and their columns stay.
  const Particles& particles = *simulation.state().columns;
  if (!lacks_galaxy_labels(now.scene(), particles)) galaxies = particles.galaxy.back() + 1;
  if (galaxies == 0) galaxies = count_galaxies(now.scene(), now.view());
  for (std::size_t index = 0; index < std::min(galaxies, kMostGalaxies); ++index)
    add_group(LogGroup::each_galaxy, index);
  add_group(LogGroup::after_galaxies);
  for (const auto& [component, shells] : with_gas_and_stars(galaxy.profiles(radii))) {
    for (std::size_t r = 0; r < radii.size(); ++r) {
      add_at(r, "density", component, shells[r].density);
      add_at(r, "dispersion", component, shells[r].dispersion);
    }
  }
  add_group(LogGroup::end);
  const analysis::Table hosts = analysis::table_of_hosts(now.scene(), now.view().halos, simulation.time());
  for (std::size_t k = 0; k < now.scene().potentials.size(); ++k) {
    for (const analysis::Column* column : {&hosts.at("position"), &hosts.at("velocity")}) {
      for (std::size_t axis = 0; axis < 3 && now.scene().potentials[k].moves(); ++axis)
        columns.emplace_back(fmt::format("host_{}_{}", column->heading(axis), k + 1), column->at(k, axis));
    }
  }
  return columns;
}

/// Those after `step`.
std::vector<std::string> headings_in(const std::string& header) {
  std::vector<std::string> headings;
  std::istringstream cells(header);
  cells.ignore(std::ssize(header), ',');
  for (std::string cell; std::getline(cells, cell, ',');) headings.push_back(cell);
  return headings;
}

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
  const LogRelation relation = earlier_log == EarlierLog::resume
                                   ? LogRelation::ends_here
                                   : relation_of_log(path, simulation, std::nullopt);
  if (earlier_log == EarlierLog::keep && relation != LogRelation::ends_here)
    io::AsideFolders({path}).copy(path);
  return relation != LogRelation::unrelated && simulation.steps() > 0;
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
  while (line.find(fmt::format(",bound_mass_{},", galaxies_ + 1)) != std::string::npos) ++galaxies_;
  Row row = make_row(simulation);
  // A log keeps its columns. An earlier release's lacks the last ones, and other physics may lack some
  // values.
  if (const std::vector<std::string> headings = headings_in(line);
      line.find(kTotalRotation) != std::string::npos &&
      (row.header.starts_with(line + ",") || std::ranges::all_of(headings_, [&](const std::string& name) {
         return std::ranges::count(headings, name) > 0;
       }))) {
    headings_ = headings;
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
  Row row{.values = fmt::format("{}", simulation.steps())};
  const std::vector<std::pair<std::string, double>> columns = log_columns(simulation, radii_, galaxies_);
  if (headings_.empty()) {
    for (const auto& column : columns) headings_.push_back(column.first);
  }
  const std::map<std::string, double> values(columns.begin(), columns.end());
  for (const std::string& heading : headings_) {
    row.header += "," + heading;
    row.values += fmt::format(",{}", values.contains(heading) ? values.at(heading) : NAN);
  }
  return row;
}

}  // namespace sombrero
