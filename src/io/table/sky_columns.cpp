#include "io/table/sky_columns.h"

#include <algorithm>
#include <array>

#include "io/table/table_cells.h"
#include "io/table/unit_names.h"
#include "sombrero/core/vectors.h"

namespace sombrero::io {
namespace {

/// Normalised names, by SkyColumn, with the preferred ones first.
constexpr std::array<std::string_view, 8> kSkyAliases = {
    "ra raicrs raj2000 ra2000 rightascension",
    "dec deicrs decicrs dej2000 decj2000 de2000 dec2000 declination de",
    "distance rmedphotogeo rmedgeo rpgeo rgeo dist d",
    "pmra pmracosdec pmracosde",
    "pmdec pmde",
    "radialvelocity rv hrv vlos vrad vhel vhelio radvel dr2radialvelocity vr",
    "parallax plx",
    "sourceid source gaiadr3 gaiaedr3 gaiadr2 gaiasourceid dr3sourceid gaiaid"};

std::optional<double> degrees_in(std::string_view word) {
  constexpr double kArcsecond = 1.0 / 3600;
  constexpr std::array<std::pair<std::string_view, double>, 7> kAngles = {
      {{" deg degree degrees ° ", 1},
       {" rad radian radians ", 180 / kPi},
       {" hour hours hourangle ", 15},
       {" arcmin ", 60 * kArcsecond},
       {" arcsec ", kArcsecond},
       {" mas milliarcsec ", 1e-3 * kArcsecond},
       {" uas µas μas microarcsec ", 1e-6 * kArcsecond}}};
  for (const auto& [words, degrees] : kAngles) {
    if (words.find(' ' + std::string(word) + ' ') != std::string_view::npos) return degrees;
  }
  return std::nullopt;
}

/// From a normalised unit such as masyr1, for "mas.yr**-1".
std::optional<double> degrees_a_year_in(std::string_view word) {
  for (const std::string_view power : {"⁻¹", "1"}) {
    if (word.ends_with(power)) word.remove_suffix(power.size());
  }
  for (const std::string_view year : {"peryear", "peryr", "year", "yr", "y", "a"}) {
    if (word.ends_with(year)) return degrees_in(word.substr(0, word.size() - year.size()));
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> factor_to_gaia_unit(std::string_view unit, SkyColumn column) {
  constexpr double kMasInDegree = 3.6e6;
  const std::string word = normalised_name(unit);
  if (names_no_unit(unit) || word == "j2000" || word == "icrs") return 1;
  if (column == SkyColumn::ra || column == SkyColumn::dec) return degrees_in(word);
  if (column == SkyColumn::distance || column == SkyColumn::radial_velocity) {
    const bool is_length = column == SkyColumn::distance;
    const std::optional<NamedUnit> named =
        unit_named(unit, is_length ? Dimension::length : Dimension::velocity);
    if (!named || named->over_h) return std::nullopt;
    return named->cgs / (is_length ? kKiloparsecInCm : 1e5);
  }
  const std::optional<double> degrees =
      column == SkyColumn::parallax ? degrees_in(word) : degrees_a_year_in(word);
  return degrees ? std::optional(*degrees * kMasInDegree) : std::nullopt;
}

std::optional<std::size_t> find_sky_column(std::span<ColumnName> names, SkyColumn wanted) {
  for (const std::string_view alias : cells_of(kSkyAliases.at(static_cast<std::size_t>(wanted)), ' ')) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      ColumnName& name = names[index];
      const std::optional<std::string_view> rest = after_word(name.bare, alias);
      if (!rest) continue;
      // One more letter makes another name: RAh is a part of a sexagesimal angle, and DM a distance modulus.
      const bool ends_in_unit = rest->size() > 1 && wanted != SkyColumn::source_id && !names_no_unit(*rest) &&
                                factor_to_gaia_unit(*rest, wanted);
      if (!rest->empty() && !ends_in_unit) continue;
      const std::string unit = ends_in_unit ? std::string(*rest) : name.unit;
      // These are as often the angle from the centre of a cone search, so they count only with a length.
      if ((alias == "dist" || alias == "d") && !unit_named(unit, Dimension::length)) continue;
      // Bailer-Jones's distances are in parsecs.
      name.unit = unit.empty() && alias.ends_with("geo") ? "pc" : unit;
      return index;
    }
  }
  return std::nullopt;
}

bool is_missing_value(std::string_view cell) {
  // Those of only punctuation, such as "--" and "~", are normalised to nothing.
  const std::string word = normalised_name(cell);
  return word.empty() || word == "null" || word == "nan" || word == "na" || word == "none" ||
         word == "masked";
}

}  // namespace sombrero::io
