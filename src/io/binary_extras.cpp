#include "io/binary_extras.h"

#include <fmt/ranges.h>

#include "io/particle_checks.h"
#include "io/particle_export.h"
#include "particles/columns.h"
#include "scene/fields.h"

namespace sombrero::io {
namespace {

const ParticleField* column_for(std::string_view dataset) {
  return find_field(dataset, &ParticleField::dataset);
}

/// One value per particle, with NaN where it is missing. Empty if no particle has a value.
std::vector<double> dataset_values(std::string_view name, const Snapshot& snapshot) {
  if (!snapshot.extras) return {};
  const FileExtras& extras = *snapshot.extras;
  const std::span<const double> rows = snapshot.particles.optional_column(extras.row_column);
  const bool have_moved = extras.time && *extras.time != snapshot.time;
  std::vector<double> values;
  for (const CarriedDataset& dataset : extras.datasets) {
    if (dataset.name != name || dataset.is_derived || dataset.row_bytes() != width_of(dataset.type) ||
        (have_moved && dataset.depends_on_positions()))
      continue;
    values.resize(rows.size(), NAN);
    visit_number_type(dataset.type, [&](auto value) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::byte* const stored = dataset.find(row_named_by(rows[i]));
        if (stored == nullptr) continue;
        std::memcpy(&value, stored, sizeof(value));
        values[i] = static_cast<double>(value);
      }
    });
  }
  return values;
}

template <class T>
std::vector<std::byte> as_bytes_of(const std::vector<double>& values) {
  const std::vector<T> narrowed(values.begin(), values.end());
  const std::span<const std::byte> bytes = std::as_bytes(std::span(narrowed));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

void read_field(const InputFile& file, std::endian order, const StoredField& field, Particles& particles,
                FileExtras& extras) {
  std::vector<double> values(field.rows.count);
  read_rows(file, order, field.rows, [&](std::size_t i, const Bytes& row) {
    const double value = row.real(field.offset_in_row, field.width);
    values[i] = is_usable(value) ? value : NAN;
  });
  if (std::ranges::none_of(values, [](double value) { return std::abs(value) > 0; })) return;
  if (const ParticleField* const column = column_for(field.name)) {
    std::ranges::copy(values, &make_optional_column(particles, column->name)[field.first_particle]);
    if (column->role == FieldRole::derived)
      extras.datasets.push_back({std::string(field.name), field.part_type});
    return;
  }
  const NumberType type = field.width == 4 ? NumberType::f32 : NumberType::f64;
  auto dataset = std::ranges::find_if(extras.datasets, [&](const CarriedDataset& other) {
    return other.name == field.name && other.part_type == field.part_type && other.type == type;
  });
  if (dataset == extras.datasets.end())
    dataset = extras.datasets.insert(dataset, {std::string(field.name), field.part_type, type});
  dataset->pieces.push_back(
      {field.first_particle, field.width == 4 ? as_bytes_of<float>(values) : as_bytes_of<double>(values)});
}

void attach_extras(FileExtras extras, Snapshot& snapshot) {
  if (std::ranges::any_of(extras.datasets,
                          [](const CarriedDataset& dataset) { return !dataset.pieces.empty(); }))
    number_rows(extras, snapshot.particles);
  extras.time = snapshot.time;
  extras.count = snapshot.particles.size();
  snapshot.extras = std::make_shared<FileExtras>(std::move(extras));
}

CarriedValues::CarriedValues(std::string_view name, const Scene& scene, const Snapshot& snapshot,
                             double mass_factor)
    : name_(name) {
  if (const ParticleField* const column = column_for(name)) {
    const std::span<const double> values = snapshot.particles.optional_column(column->name);
    values_.assign(values.begin(), values.end());
  } else {
    values_ = dataset_values(name, snapshot);
  }
  const double factor = name == "Density" ? mass_factor : (name == "BirthTime" ? natural_time(scene, 1) : 1);
  for (double& value : values_) value *= factor;
}

bool CarriedValues::overflows_float() const {
  return std::ranges::any_of(values_, [](double value) {
    return std::isfinite(value) && std::abs(value) > 1 && !fits_float(value);
  });
}

void CarriedValues::record_written(const Particles& particles, const std::function<bool(Component)>& is_held,
                                   WrittenNames& written, Notes& notes) const {
  std::array<bool, kComponentNames.size()> has_values{};
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (has(i)) has_values[static_cast<std::size_t>(particles.component[i])] = true;
  }
  std::vector<std::string_view> lost;
  for (std::size_t kind = 0; kind < has_values.size(); ++kind) {
    if (has_values[kind] && !is_held(static_cast<Component>(kind))) lost.push_back(kComponentNames[kind]);
  }
  const ParticleField* const column = column_for(name_);
  if (!lost.empty()) {
    notes.push_back(
        fmt::format("the column {} is not written for the {} particles, as this format has no place for it",
                    column != nullptr ? column->name : name_, fmt::join(lost, " and ")));
  }
  if (!empty()) written.emplace(name_);
}

}  // namespace sombrero::io
