#pragma once

// What GADGET's and TIPSY's files hold beyond what the physics needs. Quantities go by the names of their
// HDF5 datasets. In these fixed layouts a zero fills the place of a value that is missing.

#include <functional>
#include <set>

#include "io/binary.h"
#include "particles/file_extras.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// One number in each of some rows, which belong to consecutive particles of one GADGET type.
struct StoredField {
  std::string_view name;
  Rows rows;
  std::size_t place = 0;  // in a row
  std::size_t width = 4;
  int part_type = 0;
  std::size_t first_particle = 0;
};

/// Into its optional column if it has one, and else into a dataset. Not if all of it is zero.
void read_field(const InputFile& file, std::endian order, const StoredField& field, Particles& particles,
                FileExtras& extras);

/// Gives them to a snapshot that is complete, and still in the file's order.
void attach_extras(FileExtras extras, Snapshot& snapshot);

/// The quantities and header values that a file was given, or whose loss its writer has named.
using WrittenNames = std::set<std::string, std::less<>>;

/// A quantity for each particle, from its optional column or from the input's datasets.
class CarriedValues {
 public:
  /// In a file's units, where masses are multiplied by `mass_factor` and times are length over velocity.
  /// Empty if the particles have moved away from where the input's values held.
  CarriedValues(std::string_view name, const Scene& scene, const Snapshot& snapshot, double mass_factor);

  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] bool has(std::size_t i) const { return !empty() && !std::isnan(values_[i]); }
  [[nodiscard]] double operator[](std::size_t i) const { return has(i) ? values_[i] : 0; }
  [[nodiscard]] bool overflows_float() const;

  /// Adds it to `written`, and names the kinds of particle that have it though the format does not hold it
  /// for them.
  void account(const Particles& particles, const std::function<bool(Component)>& is_held,
               WrittenNames& written, Notes& notes) const;

 private:
  std::string_view name_;
  std::vector<double> values_;
};

/// The first number of that header value in the file that the snapshot came from.
std::optional<double> carried_value(const Snapshot& snapshot, std::string_view name);

}  // namespace sombrero::io
