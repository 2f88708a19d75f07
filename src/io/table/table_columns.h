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
  /// A time is only compared between rows.
  enum Field { kMass, kX, kY, kZ, kVx, kVy, kVz, kId, kComponent, kTime, kFieldCount };
  static constexpr std::array<std::string_view, kFieldCount> kNames = {
      "mass", "x", "y", "z", "vx", "vy", "vz", "id", "component", "time"};
  /// Empty for an id or a component.
  static std::optional<Dimension> dimension_of(Field field);

  /// Unknown names are columns to skip.
  explicit TableColumns(std::vector<ColumnName> names = {});
  /// From the text of --columns. Throws InputError if it has a fault.
  static TableColumns given(std::string_view list);

  [[nodiscard]] bool has(Field field) const { return place_[field] >= 0; }
  [[nodiscard]] std::size_t place(Field field) const { return place_[field]; }
  /// kFieldCount for a column that is skipped.
  [[nodiscard]] Field field_at(std::size_t place) const {
    return place < fields_.size() ? fields_[place] : kFieldCount;
  }
  /// The optional columns that it names, with their places.
  [[nodiscard]] const std::vector<std::pair<std::string_view, std::size_t>>& optional() const {
    return optional_;
  }
  /// A unit that ends a known name, as in x_kpc, has been moved to its `unit`.
  [[nodiscard]] const std::vector<ColumnName>& names() const { return names_; }
  [[nodiscard]] const ColumnName& name(Field field) const { return names_[place(field)]; }
  [[nodiscard]] std::size_t count() const { return fields_.size(); }
  [[nodiscard]] std::size_t known_count() const;
  /// Up to the last mass, position or velocity, which no row may lack.
  [[nodiscard]] std::size_t needed_count() const;
  /// Whether the velocities are the columns U, V and W.
  [[nodiscard]] bool has_galactic_velocities() const { return has_galactic_velocities_; }
  /// Whether they come from --columns.
  [[nodiscard]] bool are_given() const { return are_given_; }
  /// Whether it names enough to be a header, not a title.
  [[nodiscard]] bool is_header() const { return has(kX) && has(kY); }
  /// What is wrong with it, or nothing.
  [[nodiscard]] std::string fault() const;

  /// Makes these columns stand in for a file's own, which may be more. Units and the names of skipped
  /// columns are kept from those.
  void stand_in_for(const TableColumns& own);

 private:
  void take(Field field, std::size_t place);
  void drop(Field field);
  /// Takes the first free column whose name is one of `words`, with a frame or a unit after it or not.
  void take_by_stem(Field field, std::string_view words);
  void find_velocities_by_stem();

  std::array<int, kFieldCount> place_{};
  std::vector<ColumnName> names_;
  std::vector<Field> fields_;
  std::vector<std::pair<std::string_view, std::size_t>> optional_;
  std::string_view repeated_;
  bool has_galactic_velocities_ = false;
  bool are_given_ = false;
};

}  // namespace sombrero::io
