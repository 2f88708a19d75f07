#include "io/table/sky_catalogue.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/particle_checks.h"
#include "io/table/sky_columns.h"
#include "numerics/quantile.h"
#include "particles/file_extras.h"
#include "platform/text.h"
#include "scene/gas_scale.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

/// One of the six numbers of a row of a stored catalogue.
double& sky_number(Particles& particles, std::size_t row, std::size_t column) {
  return (column < 3 ? particles.position : particles.velocity)[row][static_cast<int>(column % 3)];
}

double sky_unit_factor(const ColumnName& name, SkyColumn column, std::string_view source) {
  if (const std::optional<double> factor = factor_to_gaia_unit(name.unit, column)) return *factor;
  throw InputError("{}: the column {} is in '{}', which is not a known unit of that quantity", source,
                   cut_short(name.text, 40), cut_short(name.unit, 40));
}

/// Surveys write these in place of a measurement, and the last is astropy's value for masked cells.
bool is_placeholder(double value) {
  constexpr std::array kPlaceholders = {-999.0, -999.9, -999.99, -9999.0, -9999.9,  -9999.99,
                                        9999.0, 9999.9, 9999.99, 99999.0, 999999.0, 1e20};
  return std::abs(value) >= 999 && std::ranges::count(kPlaceholders, value) > 0;
}

/// A distance column without a unit is in kpc, but queries often make one as 1000 / parallax. The parallaxes
/// tell which it is.
double unstated_distance_unit(const Particles& particles, std::span<const double> parallaxes,
                              std::string_view source) {
  std::vector<double> products;
  for (std::size_t i = 0; i < parallaxes.size(); ++i) {
    if (parallaxes[i] > 0 && particles.position[i].z > 0)
      products.push_back(parallaxes[i] * particles.position[i].z);
  }
  const double typical = products.empty() ? 1 : quantile(products, 0.5);
  if (typical > 500 && typical < 2000) return 1e-3;
  if (typical > 0.02 && typical < 100) return 1;
  throw InputError(
      "{}: its distances are about {:.2g} times what its parallaxes give in kpc; state their unit, as in "
      "distance_kpc, or rename that column to use the parallaxes",
      source, typical);
}

/// Fills the missing distances from the parallaxes that are positive. Returns a note on where they come from.
std::string resolve_distances(const TableColumns& columns, std::string_view source, Particles& particles) {
  const std::optional<std::size_t> index = columns.parallax();
  if (!index) return "";
  std::vector<double> parallaxes =
      std::move(particles.optional_columns.extract(std::string(TableColumns::kParallax)).mapped());
  const double factor = sky_unit_factor(columns.names()[*index], SkyColumn::parallax, source);
  for (double& parallax : parallaxes) parallax = is_placeholder(parallax) ? NAN : factor * parallax;
  const bool has_distances = columns.has(TableColumns::kZ);
  const double unit = has_distances && columns.name(TableColumns::kZ).unit.empty()
                          ? unstated_distance_unit(particles, parallaxes, source)
                          : 1;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    double& distance = particles.position[i].z;
    distance = distance > 0 ? unit * distance : (parallaxes[i] > 0 ? 1 / parallaxes[i] : NAN);
  }
  if (!has_distances) return "each distance is 1 / parallax, with no correction for its error or zero point";
  return fmt::format("the distances are those of the column {}{}, or else 1 / parallax",
                     cut_short(columns.name(TableColumns::kZ).text, 40),
                     unit == 1 ? "" : ", which its parallaxes show to be in pc");
}

void scale_catalogue_masses(const ColumnName& name, std::string_view source, ParticleFile& file) {
  if (names_no_unit(name.unit)) return;
  const std::optional<NamedUnit> unit = unit_named(name.unit, Dimension::mass);
  if (!unit || unit->over_h)
    throw InputError("{}: the masses are in '{}', which is not a known unit", source,
                     cut_short(name.unit, 40));
  for (double& mass : file.snapshot.particles.mass)
    mass *= unit->cgs / (kSolarMassInGrams * solar_masses_in_unit(file.scene.units));
}

/// The rows that lack one quantity.
struct CatalogueGap {
  std::string_view name;
  std::optional<double> filling = {};
  bool has_key = false;
  std::size_t count = 0;
  std::size_t first_row = 0;
};

[[noreturn]] void refuse_gaps(std::span<const CatalogueGap> gaps, std::size_t rows, bool has_whole_rows,
                              std::string_view source) {
  std::vector<std::string> lacks, keys;
  for (const CatalogueGap& gap : gaps) {
    if (gap.count == 0 || gap.filling) continue;
    const std::string_view name = gap.name == "distance" ? "positive parallax or distance" : gap.name;
    lacks.push_back(gap.count == rows
                        ? fmt::format("no row has a {}", name)
                        : fmt::format("{} of {} rows {} no {} (the first is row {})", gap.count, rows,
                                      gap.count == 1 ? "has" : "have", name, gap.first_row + 1));
    if (gap.has_key) keys.push_back(fmt::format("catalogue.{}", gap.name));
  }
  std::vector<std::string> remedies;
  if (has_whole_rows) remedies.emplace_back("catalogue.skip_incomplete=true to leave such rows out");
  if (!keys.empty())
    remedies.push_back(fmt::format("{} to the value that they should take", fmt::join(keys, " and ")));
  throw InputError("{}: {}{}{}", source, fmt::join(lacks, ", and "), remedies.empty() ? "" : "; set ",
                   fmt::join(remedies, ", or "));
}

void settle_gaps(const CatalogueGaps& wanted, std::string_view source, Particles& particles, Notes& notes) {
  std::array<CatalogueGap, 7> gaps = {{{"ra"},
                                       {"dec"},
                                       {"distance", wanted.distance, true},
                                       {"pmra", wanted.pmra, true},
                                       {"pmdec", wanted.pmdec, true},
                                       {"radial_velocity", wanted.radial_velocity, true},
                                       {"mass"}}};
  std::vector<std::size_t> whole_rows;
  for (std::size_t row = 0; row < particles.size(); ++row) {
    bool is_whole = true;
    for (std::size_t column = 0; column < gaps.size(); ++column) {
      double& value = column < kSkyMembers.size() ? sky_number(particles, row, column) : particles.mass[row];
      if (!std::isnan(value)) continue;
      CatalogueGap& gap = gaps.at(column);
      if (gap.count++ == 0) gap.first_row = row;
      value = gap.filling.value_or(NAN);
      is_whole = is_whole && gap.filling.has_value();
    }
    if (is_whole) whole_rows.push_back(row);
  }
  const std::size_t rows = particles.size();
  if (whole_rows.size() < rows && (!wanted.skip_incomplete || whole_rows.empty()))
    refuse_gaps(gaps, rows, !whole_rows.empty(), source);
  for (const CatalogueGap& gap : gaps) {
    if (gap.count > 0 && gap.filling)
      notes.push_back(fmt::format("{}: catalogue.{} = {:g} fills {} of its {} rows", source, gap.name,
                                  *gap.filling, gap.count, rows));
  }
  if (whole_rows.size() == rows) return;
  notes.push_back(
      fmt::format("{}: incomplete rows are left out: {} of {}", source, rows - whole_rows.size(), rows));
  particles = particles.select(whole_rows);
}

}  // namespace

void store_catalogue(const TableColumns& columns, std::string_view source, ParticleFile& file) {
  constexpr std::array<double, 6> kLimits = {360, 90, 1e30, 1e30, 1e30, 1e30};
  const auto note = [&](std::string_view text) { file.notes.push_back(fmt::format("{}: {}", source, text)); };
  Particles& particles = file.snapshot.particles;
  if (file.scene.units == UnitSystem::n_body) file.scene.units = UnitSystem::galactic;
  for (std::size_t column = 0; column < kSkyColumnNames.size(); ++column) {
    const auto field = static_cast<TableColumns::Field>(TableColumns::kX + column);
    const double factor = columns.has(field)
                              ? sky_unit_factor(columns.name(field), static_cast<SkyColumn>(column), source)
                              : NAN;
    for (std::size_t row = 0; row < particles.size(); ++row) {
      double& value = sky_number(particles, row, column);
      value = is_placeholder(value) || (field == TableColumns::kZ && value <= 0) ? NAN : factor * value;
      if (std::abs(value) > kLimits.at(column))
        throw InputError("{}: {} is {:g} in row {}, and the limit is {:g}", source,
                         kSkyColumnNames.at(column), value, row + 1, kLimits.at(column));
    }
  }
  note("it is a catalogue in ICRS, and is placed in the Galactocentric frame that the sun.* keys describe");
  if (const std::string text = resolve_distances(columns, source, particles); !text.empty()) note(text);
  if (columns.has(TableColumns::kMass)) {
    scale_catalogue_masses(columns.name(TableColumns::kMass), source, file);
  } else {
    if (!columns.has(TableColumns::kComponent)) std::ranges::fill(particles.component, Component::tracer);
    note("no column is named mass, so its stars are massless tracers");
  }
  FileExtras& extras = own_extras(file.snapshot);
  extras.holds_sky_coordinates = true;
  extras.has_catalogue_ids = columns.has(TableColumns::kId);
  extras.partial_units.clear();
}

bool is_stored_catalogue(const Snapshot& snapshot) {
  return snapshot.extras && snapshot.extras->holds_sky_coordinates;
}

PhasePoint galactic_centre_for_catalogue(const Scene& scene, const Snapshot& catalogue) {
  if (galaxy_of_sun(scene.view.sun) && catalogue.halos.empty())
    throw InputError("sun.follows is {}, but a catalogue's stars are placed from the Sun; set it to origin",
                     scene.view.sun.follows);
  return galactic_centre(scene,
                         {.halos = catalogue.halos, .time = scene.start_time.value_or(catalogue.time)});
}

void place_catalogue(const Scene& scene, const PhasePoint& centre, std::string_view source,
                     Snapshot& catalogue, Notes& notes) {
  require_sky(scene, fmt::format("{} is a catalogue of the sky", source));
  const SunFrame sun(scene.view.sun, centre);
  Particles& particles = catalogue.particles;
  settle_gaps(scene.catalogue, source, particles, notes);
#pragma omp parallel for if (particles.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < particles.size(); ++i) {
    Vec3 &x = particles.position[i], &v = particles.velocity[i];
    const PhasePoint placed = sun.from_sky({x.x, x.y, x.z, v.x, v.y, v.z});
    x = placed.position;
    v = placed.velocity;
  }
  check_values(particles, {0, particles.size()}, source);
  own_extras(catalogue).holds_sky_coordinates = false;
}

}  // namespace sombrero::io
