#pragma once

// Numbers and units as labels show them.

#include <string>
#include <string_view>

namespace sombrero::render {

/// "speed (km/s)", or "speed" when there is no unit.
std::string with_unit(std::string_view quantity, std::string_view unit);
/// A unit with its numeric factor split off: "0.978 Gyr" has the factor 0.978 and the name "Gyr".
struct PlainUnit {
  double factor = 1;
  std::string_view name;
};
PlainUnit plain_unit(std::string_view unit);
/// Formats a value with the unit's factor multiplied in: 2 in units of "0.978 Gyr" reads "1.96 Gyr".
std::string measure_text(double value, std::string_view unit, int figures = 3);
/// The largest of 1, 2 and 5 times a power of ten that does not exceed `value`.
double nice_number_below(double value);
/// At most `figures` significant figures, with short exponents: 0.25, 1500, 2e6.
std::string short_number(double value, int figures = 3);
/// A whole number in groups of three digits: 1,600,000.
std::string grouped_number(double value);
/// Two significant figures, in a suitable unit: 0.85 ms, 12 s, 3.1 hours.
std::string rough_duration(double seconds);

}  // namespace sombrero::render
