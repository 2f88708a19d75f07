// The star formation history, from the stars' birth times.

#include "analysis/measurements/measurement.h"
#include "scene/gas_scale.h"

namespace sombrero::analysis {
namespace {

Result compute_star_formation(Observation& now, const Arguments& /*arguments*/) {
  constexpr double kShortestBin = 5;  // Myr
  constexpr double kMostBins = 60;
  const UnitSystem units = now.scene().units;
  const Particles& particles = now.snapshot().particles;
  const std::span<const double> births = particles.optional_column("birth_time");
  const double time = now.snapshot().time;
  double first = time;
  for (const double birth : births) {
    if (std::isfinite(birth)) first = std::min(first, birth);
  }
  // Bins keep their edges as time goes on, until their width doubles. Each includes its upper edge.
  const double shortest = kShortestBin / megayears_in_unit(units);
  const double width =
      shortest * std::exp2(std::ceil(std::log2(std::max((time - first) / (kMostBins * shortest), 1.0))));
  const double start = width * (std::ceil(first / width) - 1);
  std::vector<double> masses(
      static_cast<std::size_t>(std::clamp((time - start) / width, 0.0, 2 * kMostBins)));
  for (std::size_t i = 0; i < births.size(); ++i) {
    const double bin = std::ceil((births[i] - start) / width) - 1;
    if (bin >= 0 && bin < static_cast<double>(masses.size()))
      masses[static_cast<std::size_t>(bin)] += mass_at_birth(particles, i);
  }
  Column times{"time", kTimeUnit}, rates{"rate", kStarFormationUnit};
  for (std::size_t bin = 0; bin < masses.size(); ++bin) {
    times.values.push_back(start + width * (static_cast<double>(bin) + 0.5));
    rates.values.push_back(suns_a_year_in_unit(units) * masses[bin] / width);
  }
  return {.tables = {{"bins", {times, rates}}}, .footnote = "the rate is in solar masses a year"};
}

}  // namespace

Measurement star_formation_measurement() {
  return {.name = "star_formation",
          .command = "star-formation",
          .help = "Measure the star formation rate against time, from the stars' birth times",
          .refusal = [](const Scene& scene) -> std::optional<std::string> {
            if (scene.units != UnitSystem::n_body) return std::nullopt;
            return "a star formation rate needs physical units; set units to galactic or gadget";
          },
          .compute = compute_star_formation,
          .plots = {{.name = "star-formation",
                     .title = "Star formation",
                     .table = "bins",
                     .x = {"time", "time"},
                     .y = {"rate", "star formation"},
                     .legend = "stars born",
                     .colour = 1,
                     .lines = 11}},
          .suits_window =
              [](const Scene& scene) {
                return scene.gas.model == GasModel::galactic && has_static_space(scene);
              }};
}

}  // namespace sombrero::analysis
