// A periodic box's power spectrum, and halos with their virial masses and their mass function.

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
constexpr Option kCriticalDensity{
    "critical_density",
    "For M200, in the scene's units; by default the universe's, or a static box's mean density",
    Option::Type::real,
    {.min = 0, .excludes_min = true}};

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
  const Scene& scene = now.scene();
  const HaloCatalogue catalogue = find_halos(scene, now.snapshot().particles, search);
  const auto& [halos, halo_of] = catalogue;
  const double critical = arguments.list(kCriticalDensity).empty() ? critical_density(scene, now.snapshot())
                                                                   : arguments.number(kCriticalDensity);
  const std::vector<VirialSphere> spheres = virial_spheres(scene, now.snapshot(), catalogue, critical);
  const std::vector<MassBin> bins =
      scene.periodic > 0 ? mass_function(scene, now.snapshot(), halos) : std::vector<MassBin>();
  Result result{.scalars = {.columns = {{"critical_density", {{.length = -3, .mass = 1}}, {critical}}}},
                .tables = {{"halos",
                            {column_of("mass", kMassUnit, halos, &FoundHalo::mass),
                             column_of("particles", {}, halos, &FoundHalo::particles),
                             column_of("position", kLengthUnit, halos, &FoundHalo::position, ""),
                             column_of("velocity", kSpeedUnit, halos, &FoundHalo::velocity, "v"),
                             column_of("radius", kLengthUnit, halos, &FoundHalo::radius),
                             column_of("dispersion", kSpeedUnit, halos, &FoundHalo::dispersion),
                             column_of("centre", kLengthUnit, spheres, &VirialSphere::centre, "centre_"),
                             column_of("m200", kMassUnit, spheres, &VirialSphere::mass),
                             column_of("r200", kLengthUnit, spheres, &VirialSphere::radius),
                             column_of("concentration", {}, spheres, &VirialSphere::concentration)}},
                           {"mass_function",
                            {column_of("mass", kMassUnit, bins, &MassBin::mass),
                             column_of("halos", {}, bins, &MassBin::halos),
                             column_of("density", kNumberDensity, bins, &MassBin::density),
                             column_of("expected", kNumberDensity, bins, &MassBin::expected)}}},
                .heading = fmt::format("{} {} of {} particles or more", halos.size(),
                                       halos.size() == 1 ? "halo" : "halos", search.least_particles)};
  result.per_particle.columns.push_back(
      {.name = "halo_of", .values = std::vector<double>(halo_of.begin(), halo_of.end()), .is_integer = true});
  if (search.linking_length != kLinkingLength.default_value && now.scene().cosmology.has_spectrum())
    result.notes.emplace_back("the expected densities are for a linking length of 0.2");
  if (std::isnan(critical))
    result.notes.emplace_back(
        "this scene has no critical density, so M200 is not defined; give one as critical_density");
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
          .help = "Find halos by friends-of-friends, with their M200, R200, concentration and mass function",
          .options = {kLinkingLength, kLeastParticles, kCriticalDensity},
          .refusal = [](const Scene& scene) -> std::optional<std::string> {
            if (scene.dimensions == 3) return std::nullopt;
            return "finding halos needs three dimensions; set dimensions to 3";
          },
          .compute = compute_halos,
          .plots = {{.name = "mass-function",
                     .title = "Halo mass function",
                     .table = "mass_function",
                     .x = {"mass", "halo mass", true},
                     .y = {"density", "dn / d ln M", true},
                     .legend = "measured",
                     .theory = {"expected", "Watson et al. 2013"},
                     .in_h_units = true,
                     .lines = 13,
                     .suits_window = has_expanding_space},
                    {.name = "concentration",
                     .title = "Halo concentrations",
                     .table = "halos",
                     .x = {"m200", "M200", true},
                     .y = {"concentration", "concentration", true},
                     .legend = "halos",
                     .in_h_units = true,
                     .trim = thin_points,
                     .section = "Halos",
                     .is_scatter = true}},
          .suits_window =
              [](const Scene& scene) { return has_expanding_space(scene) || scene.has_virial_radii(); }};
}

}  // namespace sombrero::analysis
