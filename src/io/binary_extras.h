#pragma once

// The quantities in GADGET and TIPSY files that the physics does not need. Each goes by the name of its HDF5
// dataset. In these fixed layouts, a missing value is stored as zero.

#include <functional>
#include <set>

#include "io/binary.h"
#include "particles/file_extras.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// One number in each of a range of rows, which belong to consecutive particles of one GADGET type.
struct StoredField {
  std::string_view name;
  Rows rows;
  std::size_t offset_in_row = 0;  // in bytes
  std::size_t width = 4;
  int part_type = 0;
  std::size_t first_particle = 0;
};

/// Reads the field into its optional column if it has one, and otherwise into a carried dataset. Skips a
/// field that is zero everywhere.
void read_field(const InputFile& file, std::endian order, const StoredField& field, Particles& particles,
                FileExtras& extras);

/// Attaches the extras to a snapshot that is fully read, and still in the file's order.
void attach_extras(FileExtras extras, Snapshot& snapshot);

/// The quantities and header values that a writer has either written or reported as lost.
using WrittenNames = std::set<std::string, std::less<>>;

/// A quantity for each particle, from its optional column or from the input's datasets.
class CarriedValues {
 public:
  /// The values are in the output file's units, where masses are multiplied by `mass_factor` and times are
  /// length over velocity. Empty if the input's values depend on positions, and the particles have since
  /// moved.
  CarriedValues(std::string_view name, const Scene& scene, const Snapshot& snapshot, double mass_factor);

  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] bool has(std::size_t i) const { return !empty() && !std::isnan(values_[i]); }
  [[nodiscard]] double operator[](std::size_t i) const { return has(i) ? values_[i] : 0; }
  [[nodiscard]] bool overflows_float() const;

  /// Adds the quantity's name to `written`. Notes the components that have values which the format cannot
  /// hold.
  void record_written(const Particles& particles, const std::function<bool(Component)>& is_held,
                      WrittenNames& written, Notes& notes) const;

 private:
  std::string_view name_;
  std::vector<double> values_;
};

}  // namespace sombrero::io
