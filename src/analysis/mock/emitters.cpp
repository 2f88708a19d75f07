#include "analysis/mock/emitters.h"

#include "compute/cpu/chunks.h"
#include "modules/ageing/ageing_formulas.glsl.h"
#include "scene/gas_scale.h"

namespace sombrero {
namespace {

/// The standard deviation of the cubic spline along one axis, over its support radius: sqrt(3 / 40).
constexpr double kSplineWidth = 0.2739;

double value_or_nan(std::span<const double> column, std::size_t row) {
  return column.empty() ? NAN : column[row];
}
double positive_or_zero(double value) { return value > 0 ? value : 0; }

}  // namespace

Emitters::Emitters(ImageKind::Matter matter, const Scene& scene, const Snapshot& snapshot,
                   std::span<const float> ages, const Telescope& telescope, const SkyProjection& projection,
                   int margin)
    : scene_(scene),
      particles_(snapshot.particles),
      stars_(particles_, scene.units),
      ages_(ages),
      births_(particles_.optional_column("birth_time")),
      initial_masses_(particles_.optional_column("initial_mass")),
      metallicities_(particles_.optional_column("metallicity")),
      densities_(particles_.optional_column("density")),
      energies_(particles_.optional_column("u")),
      time_(snapshot.time),
      distance_(telescope.distance),
      scale_factor_(snapshot.scale_factor > 0 ? snapshot.scale_factor : 1) {
  const bool is_gas = matter == ImageKind::Matter::gas;
  const std::span<const double> supports =
      is_gas ? particles_.optional_column("smoothing_length") : std::span<const double>();
  const glm::dvec2 middle = glm::dvec2(telescope.width, telescope.height) / 2.0;
  const auto look_at = [&](std::size_t row) {
    return projection(particles_.position[row], particles_.velocity[row]);
  };
  const auto spot_of = [&](std::size_t row, const SkyProjection::Seen& seen) {
    return ImageSpot{seen.x, seen.y,
                     kSplineWidth * seen.pixels * positive_or_zero(value_or_nan(supports, row))};
  };
  const std::vector<std::uint32_t> rows = cpu::indices_where(particles_.size(), [&](std::size_t row) {
    if (!is_observed_as(matter, scene.view, particles_, row)) return false;
    const SkyProjection::Seen seen = look_at(row);
    const double reach = margin + kGaussianReach * spot_of(row, seen).sigma;
    return seen.pixels > 0 && std::abs(seen.x - middle.x) < middle.x + reach &&
           std::abs(seen.y - middle.y) < middle.y + reach;
  });
  spots.resize(rows.size());
  sources.resize(rows.size());
#pragma omp parallel for if (rows.size() > kRecordsWorthThreads)
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::uint32_t row = rows[k];
    const SkyProjection::Seen seen = look_at(row);
    const double variance =
        is_gas ? (scene.gas.gamma - 1) * positive_or_zero(value_or_nan(energies_, row)) : 0;
    spots[k] = spot_of(row, seen);
    sources[k] = {row, seen.dilution, seen.velocity, std::sqrt(variance)};
  }
}

double Emitters::time_since_birth(std::size_t row) const {
  return megayears_in_unit(scene_.units) * (time_ - value_or_nan(births_, row));
}

BandFluxes Emitters::absolute_light_of(std::size_t row) const {
  if (stars_.is_single_star(row))
    return stars_.is_remnant(row) ? BandFluxes() : single_star_fluxes(stars_.mass(row));
  double age = time_since_birth(row), formed = value_or_nan(initial_masses_, row);
  const bool was_born = !std::isnan(age);
  if (!was_born) age = ages_[row];
  // A model's old stars have their present mass, while a star that the run formed keeps all of its own.
  if (!(formed > 0))
    formed =
        formulas::inferred_initial_mass(particles_.mass[row], was_born ? 0 : formulas::lost_fraction(age));
  BandFluxes fluxes = population_fluxes(age, value_or_nan(metallicities_, row));
  for (double& flux : fluxes) flux *= formed * solar_masses_in_unit(scene_.units);
  return fluxes;
}

BandFluxes Emitters::light_of(const Source& source) const {
  BandFluxes fluxes = absolute_light_of(source.row);
  const double factor = square(kTenParsecs / distance_) * source.dilution;
  for (double& flux : fluxes) flux *= factor;
  return fluxes;
}

double Emitters::weight_of(const Source& source, const ImageKind& kind) const {
  constexpr double kYoung = 100;                                    // Myr
  constexpr double kHydrogenFraction = 0.76, kHottestAtomic = 3e4;  // kelvins
  constexpr double kMassOfUnitLine = 2.356e5;  // solar masses of hydrogen that give 1 Jy km/s at 1 Mpc
  const std::size_t row = source.row;
  const double unit = solar_masses_in_unit(scene_.units), mass = unit * particles_.mass[row];
  switch (kind.weight) {
    case ImageKind::Weight::light:
      return light_of(source)[kind.band];
    case ImageKind::Weight::star_formation:
      if (kind.matter == ImageKind::Matter::stars)
        return time_since_birth(row) < kYoung ? unit * mass_at_birth(particles_, row) / (1e6 * kYoung) : 0;
      return particles_.mass[row] * suns_a_year_in_unit(scene_.units) *
             birth_rate(scene_, positive_or_zero(value_or_nan(densities_, row)) / std::pow(scale_factor_, 3),
                        value_or_nan(energies_, row));
    case ImageKind::Weight::atomic_line:
      if (temperature_of(square(source.line_width)) > kHottestAtomic) return 0;
      return kHydrogenFraction * mass / (kMassOfUnitLine * square(distance_ / 1000)) * source.dilution;
    case ImageKind::Weight::mass:
      break;
  }
  return mass;
}

}  // namespace sombrero
