// The preset lcdm: what it costs, and how its structure compares with theory.

#include "benchmarks.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/models/generate.h"
#include "studio/charts.h"
#include "studio/cosmic_charts.h"

namespace sombrero::benchmarks {

bool cosmology() {
  Scorecard card;
  const Scene scene = open_source("lcdm").scene;
  Scene large = scene;
  large.particles = integer_power(128, 3);
  card.at_most("128^3 initial conditions, seconds", fastest(2, [&] { generate(large); }), 5);

  Simulation universe = start_simulation(scene);
  const Energies first = measure_energies(universe);
  std::vector<studio::BoxSurvey> spectra;
  double seconds = 0;
  for (const double redshift : {9, 0}) {
    seconds += fastest(1, [&] { universe.run_until(universe.time_at_redshift(redshift)); });
    spectra.push_back({fmt::format("z = {}", redshift), scene, power_spectrum(scene, universe.snapshot())});
  }
  card.at_most("64^3 from redshift 63 to 0, seconds", seconds, 180);
  Scorecard::note("Steps a particle", static_cast<double>(universe.step_counts().particle_steps) /
                                          static_cast<double>(universe.size()));
  const Energies last = measure_energies(universe);
  card.at_most("Layzer and Irvine's balance, % of the potential energy",
               100 * std::abs((last.conserved() - first.conserved()) / last.potential), 1);

  const Snapshot today = universe.snapshot();
  std::array found = {studio::BoxSurvey{"found", scene}};
  Scorecard::note("Finding halos, seconds",
                  fastest(1, [&] { found[0].halos = find_halos(scene, today.particles).halos; }));
  found[0].mass_function = mass_function(scene, today, found[0].halos);
  double counted = 0, expected = 0;
  for (const MassBin& bin : found[0].mass_function) {
    counted += bin.density;
    expected += bin.expected;
  }
  Scorecard::note("Halos", static_cast<double>(found[0].halos.size()));
  card.at_most("Their count is off Watson et al.'s by, %", 100 * std::abs(counted / expected - 1), 20);
  studio::save_chart("cosmology-power.svg", studio::power_chart(spectra), render::Paper::white);
  studio::save_chart("cosmology-halos.svg", studio::mass_function_chart(found), render::Paper::white);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
