#pragma once

// Values from a file that are kept as they were stored, so that they can be written out again unchanged.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace sombrero {

enum class NumberType : std::uint8_t { f32, f64, i8, u8, i16, u16, i32, u32, i64, u64 };

/// Calls visit() with a zero of the corresponding C++ type.
template <class Visit>
auto visit_number_type(NumberType type, Visit&& visit) {
  switch (type) {
    case NumberType::f32:
      return visit(0.0F);
    case NumberType::i8:
      return visit(std::int8_t{});
    case NumberType::u8:
      return visit(std::uint8_t{});
    case NumberType::i16:
      return visit(std::int16_t{});
    case NumberType::u16:
      return visit(std::uint16_t{});
    case NumberType::i32:
      return visit(std::int32_t{});
    case NumberType::u32:
      return visit(std::uint32_t{});
    case NumberType::i64:
      return visit(std::int64_t{});
    case NumberType::u64:
      return visit(std::uint64_t{});
    case NumberType::f64:
      break;
  }
  return visit(0.0);
}

inline std::size_t width_of(NumberType type) {
  return visit_number_type(type, [](auto zero) { return sizeof(zero); });
}

/// Holds numbers or texts.
struct CarriedAttribute {
  std::string name;
  std::vector<std::uint64_t> shape = {};  // empty for a scalar
  NumberType type = NumberType::f64;
  std::vector<std::byte> numbers = {};
  std::vector<std::string> texts = {};
  bool has_variable_length = false;  // h5py gives str for those, and bytes for the others
};
using CarriedAttributes = std::vector<CarriedAttribute>;

/// The row that a value of FileExtras::row_column names. NaN gives a row that no dataset has.
inline std::size_t row_named_by(double value) {
  return value >= 0 && value < 1e18 ? static_cast<std::size_t>(value) : SIZE_MAX;
}

/// A dataset with a row for each particle of one GADGET type.
struct CarriedDataset {
  /// The rows from one of a snapshot's files.
  struct Piece {
    std::size_t first_row = 0;  // among all the snapshot's particles
    std::vector<std::byte> values;
  };

  std::string name;  // a path within its PartType group
  int part_type = 0;
  NumberType type = NumberType::f64;
  std::vector<std::uint64_t> row_shape = {};  // empty for one number a particle
  CarriedAttributes attributes = {};
  std::vector<Piece> pieces = {};  // in order; none if an optional column holds the values
  bool is_derived = false;         // this program computed it from the particles

  [[nodiscard]] std::size_t row_bytes() const;
  /// Null if that particle has no value.
  [[nodiscard]] const std::byte* find(std::size_t row) const;
  [[nodiscard]] bool has_any_of(std::span<const std::size_t> sorted_rows) const;
  /// Whether it depends on the particle's position or neighbours, and so is wrong once they have moved.
  [[nodiscard]] bool depends_on_positions() const;
  /// Whether it is wrong once the gas's thermal energy has changed.
  [[nodiscard]] bool depends_on_heat() const;
};

}  // namespace sombrero
