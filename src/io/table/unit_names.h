#pragma once

// Units as people write them beside a column's name.

#include <optional>
#include <string_view>

namespace sombrero::io {

enum class Dimension { mass, length, velocity, time };

inline constexpr double kSolarMassInGrams = 1.98841e33;
inline constexpr double kKiloparsecInCm = 3.0856775814913673e21;
inline constexpr double kYearInSeconds = 365.25 * 86400;

struct NamedUnit {
  double cgs = 1;
  bool over_h = false;  // as in kpc/h
  bool operator==(const NamedUnit&) const = default;
};

/// Parses a unit such as "kpc", "km s^-1", "kms", "1e10 Msun/h" or "10^10 M_sun". Empty if it is not a known
/// unit of that dimension.
std::optional<NamedUnit> unit_named(std::string_view text, Dimension dimension);

/// Whether the text means no physical unit, as "-" and "N-body" do, or is only the column's number.
bool names_no_unit(std::string_view text);

}  // namespace sombrero::io
