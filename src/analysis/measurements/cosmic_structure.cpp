// A periodic box's power spectrum, and its halos with their mass function.

#include "sombrero/engine/cosmic_structure.h"

#include "analysis/linear_theory.h"
#include "analysis/measurements/measurement.h"

namespace sombrero::analysis {
namespace {

constexpr Option kMesh{"mesh",
                       "Nodes a side; by default about two for each particle, up to 256",
                       Option::Type::integer,
                       {4, 2048}};
constexpr Option kLinkingLength{"linking_length",
                                "In mean spacings; 0.2 by default",
                                Option::Type::real,
                                {0.01, 1},
                                HaloSearch().linking_length};
constexpr Option kLeastParticles{"least_particles",
                                 "In a halo; 20 by default",
                                 Option::Type::integer,
                                 {2, 2e9},
                                 HaloSearch().least_particles};

bool has_expanding_space(const Scene& scene) { return scene.cosmology.expands(); }

Result compute_power_spectrum(Observation& now, const Arguments& arguments) {
  using Band = PowerSpectrum::Band;
  constexpr Unit kWavenumber{{.length = -1}}, kVolume{{.length = 3}};
  const PowerSpectrum spectrum = power_spectrum(now.scene(), now.snapshot(), arguments.number<int>(kMesh));
  return {.scalars = {.columns = {{"shot_noise", kVolume, {spectrum.shot_noise}},
                                  {"nyquist", kWavenumber, {spectrum.nyquist}}}},
          .tables = {{"bands",
                      {column_of("wavenumber", kWavenumber, spectrum.bands, &Band::wavenumber),
                       column_of("power", kVolume, spectrum.bands, &Band::power),
                       column_of("linear", kVolume, spectrum.bands, &Band::linear),
                       column_of("waves", {}, spectrum.bands, &Band::waves)}}},
          .footnote = fmt::format(
              "the particles' Nyquist wavenumber is {:.5g}; a shot noise of {:.5g} is not taken away",
              spectrum.nyquist, spectrum.shot_noise)};
}

/// Above the particles' Nyquist wavenumber, the power is that of their discreteness.
void trim_power_spectrum(std::vector<Curve>& curves, const Result& result) {
  const double nyquist = result.scalars.at("nyquist").at(0);
  for (Curve& curve : curves)
    std::erase_if(curve.points, [&](const glm::dvec2& point) { return point.x >= nyquist; });
}

Result compute_halos(Observation& now, const Arguments& arguments) {
  constexpr Unit kNumberDensity{{.length = -3}};
  const HaloSearch search{arguments.number(kLinkingLength), arguments.number<std::int64_t>(kLeastParticles)};
  const auto [halos, halo_of] = find_halos(now.scene(), now.snapshot().particles, search);
  const std::vector<MassBin> bins = mass_function(now.scene(), now.snapshot(), halos);
  Result result{
      .tables = {{"halos",
                  {column_of("mass", kMassUnit, halos, &FoundHalo::mass),
                   column_of("particles", {}, halos, &FoundHalo::particles),
                   column_of("position", kLengthUnit, halos, &FoundHalo::position, ""),
                   column_of("velocity", kSpeedUnit, halos, &FoundHalo::velocity, "v"),
                   column_of("radius", kLengthUnit, halos, &FoundHalo::radius),
                   column_of("dispersion", kSpeedUnit, halos, &FoundHalo::dispersion)}},
                 {"mass_function",
                  {column_of("mass", kMassUnit, bins, &MassBin::mass),
                   column_of("halos", {}, bins, &MassBin::halos),
                   column_of("density", kNumberDensity, bins, &MassBin::density),
                   column_of("expected", kNumberDensity, bins, &MassBin::expected)}}},
      .heading = fmt::format("{} halos of {} particles or more", halos.size(), search.least_particles)};
  result.per_particle.columns.push_back(
      {.name = "halo_of", .values = std::vector<double>(halo_of.begin(), halo_of.end()), .is_integer = true});
  if (search.linking_length != kLinkingLength.default_value && now.scene().cosmology.has_spectrum())
    result.notes.emplace_back("the expected densities are for a linking length of 0.2");
  return result;
}

}  // namespace

Measurement power_spectrum_measurement() {
  return {.name = "power_spectrum",
          .command = "power",
          .help = "Measure a periodic box's power spectrum",
          .options = {kMesh},
          .refusal = [](const Scene& scene) { return refusal_without_box(scene, "a power spectrum needs"); },
          .compute = compute_power_spectrum,
          .plots = {{.name = "power",
                     .title = "Power spectrum",
                     .table = "bands",
                     .x = {"wavenumber", "wavenumber", true},
                     .y = {"power", "power", true},
                     .legend = "measured",
                     .theory = {"linear", "linear theory"},
                     .in_h_units = true,
                     .trim = trim_power_spectrum,
                     .lines = 13}},
          .suits_window = has_expanding_space};
}

Measurement halos_measurement() {
  return {.name = "halos",
          .command = "halos",
          .help = "Find a periodic box's halos by friends-of-friends, and their mass function",
          .options = {kLinkingLength, kLeastParticles},
          .refusal = [](const Scene& scene) { return refusal_without_box(scene, "finding halos needs"); },
          .compute = compute_halos,
          .plots = {{.name = "mass-function",
                     .title = "Halo mass function",
                     .table = "mass_function",
                     .x = {"mass", "halo mass", true},
                     .y = {"density", "dn / d ln M", true},
                     .legend = "measured",
                     .theory = {"expected", "Watson et al. 2013"},
                     .in_h_units = true,
                     .lines = 13}},
          .suits_window = has_expanding_space};
}

}  // namespace sombrero::analysis
