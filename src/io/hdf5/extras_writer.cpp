#include "io/hdf5/extras_writer.h"

#include <cstring>
#include <limits>

#include "io/hdf5/extras_reader.h"
#include "io/losses.h"
#include "scene/solver_state.h"

namespace sombrero::io {
namespace {

const FileExtras& extras_or_none(const Snapshot& snapshot) {
  static const FileExtras kNone;
  return snapshot.extras ? *snapshot.extras : kNone;
}

/// These attributes describe the input file's layout, time or code, and would be false in the output.
bool describes_its_file(std::string_view name) {
  return std::ranges::any_of(std::array{"Num", "TotalNum", "Time", "Code", "PKDGRAV", "Virtual", "ThisFile",
                                        "InitialMassTable", "PartTypeNames", "CanHaveTypes", "Softening"},
                             [&](std::string_view start) { return name.starts_with(start); });
}

/// The row for a missing value: NaN, or 0 for integers.
std::vector<std::byte> empty_row_of(const CarriedDataset& dataset) {
  std::vector<std::byte> row(dataset.row_bytes());
  visit_number_type(dataset.type, [&]<class T>(T /*zero*/) {
    const T none = std::numeric_limits<T>::quiet_NaN();
    for (std::size_t at = 0; at < row.size(); at += sizeof(T)) std::memcpy(&row[at], &none, sizeof(T));
  });
  return row;
}

}  // namespace

ExtrasWriter::ExtrasWriter(const Scene& scene, const Snapshot& snapshot)
    : snapshot_(snapshot),
      extras_(extras_or_none(snapshot)),
      have_moved_(extras_.time && *extras_.time != snapshot.time),
      has_same_forces_(!have_moved_ && extras_.count == snapshot.particles.size() && snapshot.solver &&
                       snapshot.solver->suits(scene) && snapshot.solver->describes(snapshot)),
      gas_flows_(scene.gas.flows()),
      stale_(outdated_columns(snapshot)) {}

void ExtrasWriter::write_header(const Hdf5Node& header) const {
  const auto found = extras_.attributes.find("Header");
  if (found == extras_.attributes.end()) return;
  CarriedAttributes attributes = found->second;
  std::erase_if(attributes,
                [](const CarriedAttribute& attribute) { return describes_its_file(attribute.name); });
  header.add_attributes(attributes);
}

const CarriedAttributes* ExtrasWriter::attributes_of(std::string_view dataset, int type) const {
  const CarriedAttributes* found = nullptr;
  for (const CarriedDataset& carried : extras_.datasets) {
    if (carried.name == dataset && carried.pieces.empty() && (found == nullptr || carried.part_type == type))
      found = &carried.attributes;
  }
  return found;
}

void ExtrasWriter::write_datasets(const Hdf5Node& group, const std::vector<std::uint32_t>& members) {
  const std::span<const double> column = snapshot_.particles.optional_column(extras_.row_column);
  if (column.empty()) return;
  std::vector<std::size_t> rows(members.size());
  std::ranges::transform(members, rows.begin(), [&](std::uint32_t i) { return row_named_by(column[i]); });
  std::vector<std::size_t> sorted = rows;
  if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);

  // One output type may merge several of the input's types.
  std::map<std::string, std::vector<const CarriedDataset*>> by_name;
  for (const CarriedDataset& dataset : extras_.datasets) {
    if (!dataset.has_any_of(sorted)) continue;
    if (dataset.is_derived) {
      if (has_same_forces_ && !group.find({dataset.name})) by_name[dataset.name].push_back(&dataset);
    } else if (have_moved_ && (dataset.depends_on_positions() || (gas_flows_ && dataset.depends_on_heat()))) {
      stale_.insert(dataset.name);
    } else {
      by_name[dataset.name].push_back(&dataset);
    }
  }
  for (const auto& [name, sources] : by_name) write_dataset(group, sources, rows);
}

void ExtrasWriter::write_dataset(const Hdf5Node& group, std::vector<const CarriedDataset*> sources,
                                 const std::vector<std::size_t>& rows) {
  const CarriedDataset& first = *sources[0];
  const std::size_t slash = first.name.rfind('/');
  const std::string leaf = first.name.substr(slash + 1);
  const std::optional<Hdf5Node> parent =
      group.require_group(slash == std::string::npos ? "" : first.name.substr(0, slash));
  const auto is_unlike = [&](const CarriedDataset* other) {
    return other->type != first.type || other->row_shape != first.row_shape;
  };
  const bool is_taken = !parent || parent->find({leaf});
  if (std::erase_if(sources, is_unlike) > 0 || is_taken) clashing_.insert(first.name);
  if (is_taken) return;

  const std::vector<std::byte> empty_row = empty_row_of(first);
  bool has_gaps = false;
  const auto row_at = [&](std::size_t member) {
    for (const CarriedDataset* source : sources) {
      if (const std::byte* values = source->find(rows[member])) return values;
    }
    has_gaps = true;
    return empty_row.data();
  };
  parent->add_like(leaf, first, rows.size(), row_at).add_attributes(first.attributes);
  if (has_gaps) filled_.insert(first.name);
  if (!first.is_derived) written_.insert(first.name);
}

void ExtrasWriter::write_source(const Hdf5Node& saved_run) const {
  for (const auto& [path, attributes] : extras_.attributes) {
    if (const std::optional<Hdf5Node> group = saved_run.require_group("Source/" + path))
      group->add_attributes(attributes);
  }
}

void ExtrasWriter::add_notes(Notes& notes) const {
  const auto say = [&](std::string_view lead, const std::set<std::string>& names) {
    if (!names.empty()) notes.push_back(fmt::format("{}: {}", lead, listed({names.begin(), names.end()})));
  };
  std::set<std::string> constant = written_;
  if (constant.erase(std::string(kOriginalType)) > 0)
    notes.push_back(fmt::format("some particles have another type than in their first file; {} keeps that",
                                kOriginalType));
  say("the particles have moved, so the input's values of these no longer hold, and are left out", stale_);
  say("these of the input's are left out, in whole or part, as other values take their names", clashing_);
  say("some particles have no value in these, and get NaN, or 0 for integers", filled_);
  if (have_moved_) say("these are copied from the input, and have not evolved", constant);
  if (snapshot_.particles.size() < extras_.count)
    say("there are fewer particles than in the input, and these are not reweighted as masses are", constant);
}

}  // namespace sombrero::io
