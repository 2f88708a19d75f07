#pragma once

#include <array>
#include <string>
#include <vector>

#include "io/table/column_names.h"
#include "io/table/unit_names.h"

namespace sombrero::io {

/// Which cell of a row holds what.
class TableColumns {
 public:
  /// The time column is only used to compare rows.
  enum Field { kMass, kX, kY, kZ, kVx, kVy, kVz, kId, kComponent, kTime, kFieldCount };
  static constexpr std::array<std::string_view, kFieldCount> kNames = {
      "mass", "x", "y", "z", "vx", "vy", "vz", "id", "component", "time"};
  /// The optional column that holds a catalogue's parallaxes while it is read.
  static constexpr std::string_view kParallax = "parallax";
  /// Empty for an id or a component.
  static std::optional<Dimension> dimension_of(Field field);

  /// Unknown names are columns to skip.
  explicit TableColumns(std::vector<ColumnName> names = {});
  /// Parses the text of --columns. Throws InputError if it is invalid.
  static TableColumns given(std::string_view list);

  [[nodiscard]] bool has(Field field) const { return indices_[field] >= 0; }
  [[nodiscard]] std::size_t index(Field field) const { return indices_[field]; }
  /// kFieldCount for a column that is skipped.
  [[nodiscard]] Field field_at(std::size_t index) const {
    return index < fields_.size() ? fields_[index] : kFieldCount;
  }
  /// The optional columns that the table has, with their indices.
  [[nodiscard]] const std::vector<std::pair<std::string_view, std::size_t>>& optional() const {
    return optional_;
  }
  /// A unit that ends a known name, as in x_kpc, has been moved to its `unit`.
  [[nodiscard]] const std::vector<ColumnName>& names() const { return names_; }
  [[nodiscard]] const ColumnName& name(Field field) const { return names_[index(field)]; }
  [[nodiscard]] std::size_t count() const { return fields_.size(); }
  [[nodiscard]] std::size_t known_count() const;
  /// The number of columns up to the last mass, position or velocity. Every row must have these.
  [[nodiscard]] std::size_t needed_count() const;
  /// Whether the velocities are the columns U, V and W.
  [[nodiscard]] bool has_galactic_velocities() const { return has_galactic_velocities_; }
  /// Whether they are sky coordinates. The fields from kX to kVz then stand for those of kSkyColumnNames.
  [[nodiscard]] bool is_catalogue() const { return is_catalogue_; }
  [[nodiscard]] std::optional<std::size_t> parallax() const { return parallax_; }
  [[nodiscard]] std::string_view standard_name(Field field) const;
  /// Whether they come from --columns.
  [[nodiscard]] bool are_given() const { return are_given_; }
  /// Whether it names enough to be a header, not a title.
  [[nodiscard]] bool is_header() const { return has(kX) && has(kY); }
  /// Why the columns are invalid, or empty.
  [[nodiscard]] std::string fault() const;

  /// Lets these columns override the file's header, which may have more columns. The header's units, and its
  /// names for skipped columns, are kept.
  void override_header(const TableColumns& header);

 private:
  void take(Field field, std::size_t index);
  void drop(Field field);
  /// Assigns the first unused column whose name is one of `words`, optionally followed by a frame or a unit.
  void take_by_stem(Field field, std::string_view words);
  void find_velocities_by_stem();
  /// Makes these a catalogue's columns, if they have sky coordinates and lack Cartesian ones.
  void find_sky_columns();

  std::array<int, kFieldCount> indices_{};
  std::vector<ColumnName> names_;
  std::vector<Field> fields_;
  std::vector<std::pair<std::string_view, std::size_t>> optional_;
  std::string_view repeated_;
  bool has_galactic_velocities_ = false;
  bool is_catalogue_ = false;
  std::optional<std::size_t> parallax_;
  bool are_given_ = false;
};

}  // namespace sombrero::io
