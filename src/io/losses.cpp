#include "io/losses.h"

#include <fmt/ranges.h>

#include <set>

#include "io/binary_extras.h"
#include "io/table/carried_columns.h"
#include "particles/file_extras.h"
#include "scene/fields.h"
#include "scene/particle_softening.h"

namespace sombrero::io {
namespace {

bool holds_column(FileFormat format, std::string_view name, const WrittenNames& written) {
  const ParticleField* const column = find_field(name);
  return column != nullptr &&
         (format == FileFormat::table || format == FileFormat::hdf5 || written.contains(column->dataset));
}

bool holds_header_value(FileFormat format, std::string_view name, const WrittenNames& written) {
  return format == FileFormat::table ? is_table_header_value(name) : written.contains(name);
}

void note_lost_columns(FileFormat format, const Snapshot& snapshot, const WrittenNames& written,
                       Notes& notes) {
  const Particles& particles = snapshot.particles;
  for (const auto& [name, values] : particles.optional_columns) {
    if (name == kSofteningColumn || (snapshot.extras && name == snapshot.extras->row_column)) continue;
    if (!holds_column(format, name, written) || particles.optional_column(name).empty())
      notes.push_back(fmt::format("the column {} is not written to this file", name));
  }
}

/// The components that would be read back as a different component.
std::vector<std::string> merged_components(FileFormat format, const Particles& particles,
                                           bool stars_together) {
  std::vector<std::string> merged;
  for (const Component component :
       {Component::disc, Component::bulge, Component::dust, Component::cluster, Component::tracer}) {
    const bool has_own_type =
        !stars_together && (component == Component::disc || component == Component::bulge);
    if (format == FileFormat::table || (format == FileFormat::gadget && has_own_type)) continue;
    if (std::ranges::find(particles.component, component) != particles.component.end())
      merged.emplace_back(name_of(component));
  }
  return merged;
}

void note_lost_labels(FileFormat format, const Particles& particles, bool stars_together, Notes& notes) {
  std::vector<std::string> lost;
  if (std::ranges::adjacent_find(particles.galaxy, std::not_equal_to()) != particles.galaxy.end())
    lost.emplace_back("which galaxy each particle is from");
  if (const std::vector<std::string> merged = merged_components(format, particles, stars_together);
      !merged.empty())
    lost.push_back(fmt::format("which are {}", fmt::join(merged, " or ")));
  if (!lost.empty())
    notes.push_back(fmt::format("this format does not say {}; .hdf5 does", fmt::join(lost, ", nor ")));
}

std::vector<std::string> lost_datasets(FileFormat format, const Snapshot& snapshot,
                                       const WrittenNames& written) {
  const FileExtras& extras = *snapshot.extras;
  if (format == FileFormat::hdf5 && !snapshot.particles.optional_column(extras.row_column).empty()) return {};
  std::set<std::string> names =
      format == FileFormat::hdf5 ? std::set<std::string>() : outdated_columns(snapshot);
  for (const CarriedDataset& dataset : extras.datasets) {
    if (format == FileFormat::table && CarriedColumns::holds(dataset, snapshot)) continue;
    // A potential that this program computed stays valid only until the particles move.
    const bool is_outdated =
        dataset.is_derived && (format == FileFormat::hdf5 || extras.time != snapshot.time);
    if (!dataset.pieces.empty() && !is_outdated && !written.contains(dataset.name))
      names.insert(dataset.name);
  }
  return {names.begin(), names.end()};
}

void note_lost_extras(FileFormat format, const Snapshot& snapshot, const WrittenNames& written,
                      Notes& notes) {
  const FileExtras& extras = *snapshot.extras;
  const auto say = [&](std::string_view what, const std::vector<std::string>& names) {
    if (names.empty()) return;
    notes.push_back(fmt::format("this file lacks the input's {} {}", what, listed(names)));
  };
  if (!extras.left_behind.empty())
    notes.push_back(fmt::format("this file lacks what was not read from the input: {}",
                                fmt::join(extras.left_behind, "; ")));
  say("datasets", lost_datasets(format, snapshot, written));

  const bool has_moved = extras.time && *extras.time != snapshot.time;
  const std::optional<double> redshift = carried_value(snapshot, "Redshift");
  if (has_moved && redshift && std::abs(snapshot.time * (1 + *redshift) - 1) > 1e-9 &&
      (format == FileFormat::hdf5 || holds_header_value(format, "Redshift", written)))
    notes.emplace_back(
        "the header keeps the input's redshift, since the run had no expansion, and its Time is no scale "
        "factor");
  if (format == FileFormat::hdf5) return;

  std::vector<std::string> values;
  for (const auto& [name, value] : extras.header) {
    if (!holds_header_value(format, name, written))
      values.push_back(fmt::format("{} = {:g}", name, fmt::join(value, ", ")));
  }
  say("header values", values);
  std::set<std::string> groups;
  for (const auto& [path, attributes] : extras.attributes)
    groups.insert("/" + path.substr(0, path.find('/')));
  say("other attributes in", {groups.begin(), groups.end()});
}

}  // namespace

std::vector<std::string> physics_beside_particles(const Scene& scene, bool has_rigid_halos) {
  std::vector<std::string> names;
  if (has_rigid_halos) names.emplace_back("the rigid halo");
  if (!scene.potentials.empty()) names.emplace_back("the analytic potentials");
  if (scene.external) names.emplace_back("the external field");
  if (scene.gas.flows() && scene.gas.model != GasModel::adiabatic) names.emplace_back("the gas.model");
  if (scene.friction == true) names.emplace_back("the friction");
  if (scene.drag > 0) names.emplace_back("the drag");
  if (scene.field != Vec3(0)) names.emplace_back("the uniform field");
  return names;
}

std::set<std::string> outdated_columns(const Snapshot& snapshot) {
  std::set<std::string> names;
  for (const ParticleField& column : particle_fields()) {
    if (snapshot.extras && column.role == FieldRole::derived &&
        snapshot.particles.optional_column(column.name).empty() &&
        std::ranges::count(snapshot.extras->datasets, column.dataset, &CarriedDataset::name) > 0)
      names.emplace(column.dataset);
  }
  return names;
}

std::string listed(const std::vector<std::string>& names) {
  if (names.size() < 2) return names.empty() ? "" : names[0];
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

void note_losses(FileFormat format, const Scene& scene, const Snapshot& snapshot, const WriteOptions& options,
                 const WrittenNames& written, Notes& notes) {
  if (format != FileFormat::hdf5) {
    if (format == FileFormat::gadget && (scene.own_softenings || scene.softenings != Scene().softenings))
      notes.emplace_back("this format has no softenings, so they will be fitted again; .hdf5 keeps them");
    note_lost_labels(format, snapshot.particles, options.stars_together, notes);
  }
  note_lost_columns(format, snapshot, written, notes);
  if (snapshot.extras) note_lost_extras(format, snapshot, written, notes);
}

}  // namespace sombrero::io
