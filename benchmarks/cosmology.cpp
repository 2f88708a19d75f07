// The lcdm preset: its run time, and how its structure compares with theory.

#include <numeric>

#include "benchmarks.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/models/generate.h"
#include "studio/charts.h"
#include "studio/measurement_chart.h"

namespace sombrero::benchmarks {

bool cosmology() {
  Scorecard card;
  const Scene scene = open_source("lcdm").scene;
  Scene large = scene;
  large.particles = integer_power(128, 3);
  card.at_most("128^3 initial conditions, seconds", fastest(2, [&] { generate(large); }), 5);

  Simulation universe = start_simulation(scene);
  const Energies first = measure_energies(universe);
  const analysis::Measurement& power = *analysis::find_measurement("power");
  std::vector<studio::Reading> spectra;
  double seconds = 0;
  for (const double redshift : {9, 0}) {
    seconds += fastest(1, [&] { universe.run_until(universe.time_at_redshift(redshift)); });
    analysis::Observation now(universe);
    spectra.push_back({scene, measure(power, now), fmt::format("z = {}", redshift)});
  }
  card.at_most("64^3 from redshift 63 to 0, seconds", seconds, 180);
  Scorecard::note("Steps a particle", static_cast<double>(universe.step_counts().particle_steps) /
                                          static_cast<double>(universe.size()));
  const Energies last = measure_energies(universe);
  card.at_most("Layzer and Irvine's balance, % of the potential energy",
               100 * std::abs((last.conserved() - first.conserved()) / last.potential), 1);

  const analysis::Measurement& halos = *analysis::find_measurement("halos");
  analysis::Observation today(universe);
  std::array found = {studio::Reading{scene, {}, "found"}};
  Scorecard::note("Finding halos, seconds", fastest(1, [&] { found[0].result = measure(halos, today); }));
  const auto sum_of = [&](std::string_view column) {
    const std::vector<double>& bins = found[0].result.table("mass_function").at(column).values;
    return std::accumulate(bins.begin(), bins.end(), 0.0);
  };
  const double counted = sum_of("density"), expected = sum_of("expected");
  Scorecard::note("Halos", static_cast<double>(found[0].result.table("halos").rows()));
  card.at_most("Their count is off Watson et al.'s by, %", 100 * std::abs(counted / expected - 1), 20);
  studio::save_chart("cosmology-power.svg", studio::chart_of(power.plots[0], spectra), render::Paper::white);
  studio::save_chart("cosmology-halos.svg", studio::chart_of(halos.plots[0], found), render::Paper::white);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
