#include "render/number_text.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "sombrero/core/setting_text.h"

namespace sombrero::render {

std::string with_unit(std::string_view quantity, std::string_view unit) {
  return unit.empty() ? std::string(quantity) : fmt::format("{} ({})", quantity, unit);
}

PlainUnit plain_unit(std::string_view unit) {
  const std::size_t gap = unit.find(' ');
  const std::optional<double> factor =
      gap == std::string_view::npos ? std::nullopt : parse_number(unit.substr(0, gap));
  return factor ? PlainUnit{*factor, unit.substr(gap + 1)} : PlainUnit{1, unit};
}

std::string measure_text(double value, std::string_view unit, int figures) {
  const PlainUnit plain = plain_unit(unit);
  return fmt::format("{}{}{}", short_number(value * plain.factor, figures), unit.empty() ? "" : " ",
                     plain.name);
}

double nice_number_below(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  return decade * (value >= 5 * decade ? 5 : (value >= 2 * decade ? 2 : 1));
}

std::string short_number(double value, int figures) {
  const double size = std::abs(value);
  if (size >= 100 && size < 1e5 && figures <= 5) return fmt::format("{:.0f}", value);
  std::string text = size > 0 && size < 1e-3 ? fmt::format("{:.{}e}", value, figures - 1)
                                             : fmt::format("{:.{}g}", value + 0.0, figures);
  const std::size_t exponent = text.find('e');
  if (exponent == std::string::npos) return text;
  return fmt::format("{}e{}", std::stod(text.substr(0, exponent)), std::stoi(text.substr(exponent + 1)));
}

std::string grouped_number(double value) {
  std::string digits = fmt::format("{:.0f}", std::abs(value));
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return value <= -0.5 ? "-" + digits : digits;
}

std::string rough_duration(double seconds) {
  constexpr std::array<std::pair<double, std::string_view>, 5> kLongerUnits = {
      {{1, "s"}, {60, "min"}, {3600, "hours"}, {86'400, "days"}, {31'557'600, "years"}}};
  const auto rounded = [](double value) { return std::stod(fmt::format("{:.1e}", value)); };
  std::pair<double, std::string_view> unit(0.001, "ms");
  for (const auto& longer : kLongerUnits) {
    if (rounded(seconds / longer.first) >= (longer.first == 1 ? 1 : 2)) unit = longer;
  }
  return fmt::format("{} {}", short_number(rounded(seconds / unit.first), 2), unit.second);
}

}  // namespace sombrero::render
