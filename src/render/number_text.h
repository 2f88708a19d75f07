#pragma once

// Numbers and units as labels show them.

#include <string>
#include <string_view>

namespace sombrero::render {

/// "speed (km/s)", or "speed" when there is no unit.
std::string with_unit(std::string_view quantity, std::string_view unit);
/// "5 kpc", or "5 x 0.978 Gyr" when the unit starts with a number of its own.
std::string amount(std::string_view number, std::string_view unit);
/// The largest of 1, 2 and 5 times a power of ten that does not exceed `value`.
double round_figure_below(double value);
/// Three figures at most, with short exponents: 0.25, 1500, 2e6.
std::string short_number(double value, int figures = 3);

}  // namespace sombrero::render
