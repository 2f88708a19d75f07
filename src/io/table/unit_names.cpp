#include "io/table/unit_names.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <string>

#include "io/table/column_names.h"

namespace sombrero::io {
namespace {

struct UnitSpellings {
  std::string_view words;  // normalised, each with a space on both sides
  double cgs;
};

constexpr std::array kMassUnits = {
    UnitSpellings{" msun msuns msol msolar solmass solarmass solarmasses solar modot mo m☉ m⊙ ",
                  kSolarMassInGrams},
    UnitSpellings{" mjup mjupiter jupitermass mj ", 1.89812e30},
    UnitSpellings{" mearth earthmass m⊕ ", 5.97217e27}, UnitSpellings{" kg kilograms ", 1e3},
    UnitSpellings{" g grams ", 1}};
constexpr std::array kLengthUnits = {UnitSpellings{" gpc ", 1e6 * kKiloparsecInCm},
                                     UnitSpellings{" mpc ", 1e3 * kKiloparsecInCm},
                                     UnitSpellings{" kpc kiloparsec kiloparsecs ", kKiloparsecInCm},
                                     UnitSpellings{" pc parsec parsecs ", 1e-3 * kKiloparsecInCm},
                                     UnitSpellings{" ly lyr ", 9.4607304725808e17},
                                     UnitSpellings{" au ", 1.495978707e13},
                                     UnitSpellings{" rsun rsol solrad r☉ r⊙ ", 6.957e10},
                                     UnitSpellings{" km ", 1e5},
                                     UnitSpellings{" m meter meters metre metres ", 100},
                                     UnitSpellings{" cm ", 1}};
constexpr std::array kTimeUnits = {
    UnitSpellings{" gyr ", 1e9 * kYearInSeconds}, UnitSpellings{" myr ", 1e6 * kYearInSeconds},
    UnitSpellings{" kyr ", 1e3 * kYearInSeconds}, UnitSpellings{" yr year years ", kYearInSeconds},
    UnitSpellings{" d day days ", 86400},         UnitSpellings{" h hr hour hours ", 3600},
    UnitSpellings{" s sec second seconds ", 1}};

std::optional<double> size_in_cgs(const std::string& word, std::span<const UnitSpellings> units) {
  const std::string spaced = ' ' + word + ' ';
  for (const UnitSpellings& unit : units) {
    if (unit.words.find(spaced) != std::string_view::npos) return unit.cgs;
  }
  return std::nullopt;
}

/// Removes a leading factor such as "1e10", "10^10" or "10**10", and returns it, or 1 if there is none.
double take_factor(std::string_view& text) {
  const auto take_number = [&](std::string_view marks_before) {
    text.remove_prefix(std::min(text.find_first_not_of(marks_before), text.size()));
    double number = 1;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
    return number;
  };
  const double base = take_number(" _$([");
  return text.starts_with('^') || text.starts_with("**") ? std::pow(base, take_number("^*{(")) : base;
}

/// Parses a length, an optional "per", and a time with an optional power of -1.
std::optional<double> speed_in_cgs(std::string word) {
  if (word.ends_with('1')) word.pop_back();
  for (std::size_t split = 1; split < word.size(); ++split) {
    const std::optional<double> length = size_in_cgs(word.substr(0, split), kLengthUnits);
    for (const std::string_view per : {"", "per", "p"}) {
      if (!length || word.compare(split, per.size(), per) != 0) continue;
      if (const std::optional<double> time = size_in_cgs(word.substr(split + per.size()), kTimeUnits))
        return *length / *time;
    }
  }
  return std::nullopt;
}

std::optional<NamedUnit> perhaps_over_h(const std::string& word, std::span<const UnitSpellings> units) {
  if (const std::optional<double> size = size_in_cgs(word, units)) return NamedUnit{*size};
  const std::string rest = word.starts_with("h1") ? word.substr(2)
                           : word.ends_with("h1") ? word.substr(0, word.size() - 2)
                           : word.ends_with('h')  ? word.substr(0, word.size() - 1)
                                                  : "";
  if (const std::optional<double> size = size_in_cgs(rest, units)) return NamedUnit{*size, true};
  return std::nullopt;
}

}  // namespace

std::optional<NamedUnit> unit_named(std::string_view text, Dimension dimension) {
  constexpr std::size_t kLongestUnit = 40;
  constexpr std::string_view kInverse = "⁻¹";
  if (text.size() > kLongestUnit) return std::nullopt;
  const double factor = take_factor(text);
  if (!(factor >= 1e-10 && factor <= 1e35)) return std::nullopt;
  std::string word = normalised_name(text);
  if (const std::size_t at = word.find(kInverse); at != std::string::npos)
    word.replace(at, kInverse.size(), "1");

  std::optional<NamedUnit> unit;
  if (dimension == Dimension::mass) {
    unit = perhaps_over_h(word, kMassUnits);
  } else if (dimension == Dimension::length) {
    unit = perhaps_over_h(word, kLengthUnits);
  } else if (const std::optional<double> size =
                 dimension == Dimension::time ? size_in_cgs(word, kTimeUnits) : speed_in_cgs(word)) {
    unit = NamedUnit{*size};
  }
  if (unit) unit->cgs *= factor;
  return unit;
}

bool names_no_unit(std::string_view text) {
  constexpr std::string_view kWords = " nb nbu nbody nbodyunits code codeunits none arb dimensionless ";
  const std::string word = normalised_name(text);
  return (word.size() <= 2 && word.find_first_not_of("0123456789") == std::string::npos) ||
         kWords.find(' ' + word + ' ') != std::string_view::npos;
}

}  // namespace sombrero::io
