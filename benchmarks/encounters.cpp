// The time and the energy error of star clusters with hard binaries, in Henon's units.

#include "benchmarks.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "stepping/encounters/hermite_system.h"

namespace sombrero::benchmarks {
namespace {

double exact_energy(const Particles& stars) {
  std::vector<encounters::EncounterBody> bodies;
  for (std::size_t i = 0; i < stars.size(); ++i)
    bodies.push_back({stars.position[i], stars.velocity[i], stars.mass[i]});
  const std::vector<glm::dvec4> gravity = encounters::exact_gravity(bodies, Progress::unwatched());
  double energy = 0;
  for (std::size_t i = 0; i < stars.size(); ++i)
    energy += stars.mass[i] * (glm::dot(stars.velocity[i], stars.velocity[i]) + gravity[i].w) / 2;
  return energy;
}

struct ClusterRun {
  double seconds;  // for a unit of time
  double error;    // over the cluster's own energy of 1/4
};

ClusterRun run_cluster(int stars, double binaries, std::string_view integrator, double until) {
  Simulation cluster = start_simulation(
      io::parse_scene(fmt::format("units = 'n-body'\nparticles = {}\nintegrator = '{}'\n[[galaxy]]\n"
                                  "bulge = {{ mass = 1, profile = 'plummer', radius = 0.589 }}\n"
                                  "stars = {{ masses = 'equal', binaries = {} }}",
                                  stars, integrator, binaries),
                      "cluster"));
  const double energy = exact_energy(cluster.snapshot().particles);
  const double seconds = fastest(1, [&] { cluster.run_until(until); });
  const ClusterRun run{seconds / until, 4 * std::abs(exact_energy(cluster.snapshot().particles) - energy)};
  fmt::print("| {} | {:g} | {} | {:g} | {:.3g} | {:.1e} |\n", stars, binaries,
             name_of(cluster.scene().integrator), until, run.seconds, run.error);
  return run;
}

}  // namespace

bool encounter_speed() {
  fmt::print("| Stars | Binaries | Integrator | Until | Seconds a unit of time | Energy error |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  const ClusterRun singles = run_cluster(1000, 0, "hermite", 4), small = run_cluster(1000, 0.1, "auto", 4);
  run_cluster(1000, 0.1, "hybrid", 4);
  for (const int stars : {2000, 4000}) {
    for (const std::string_view integrator : {"hermite", "hybrid"}) run_cluster(stars, 0.1, integrator, 2);
  }
  const ClusterRun medium = run_cluster(16'000, 0.1, "auto", 1),
                   large = run_cluster(100'000, 0.1, "auto", 0.25);
  fmt::print("\n");
  Scorecard card;
  card.at_most("1,000 stars: time with binaries, over that without", small.seconds / singles.seconds, 1.6);
  card.at_most("Their energy error", small.error, 1e-5);
  card.at_most("16,000 stars: energy error", medium.error, 1e-6);
  card.at_most("The power of N in the time, up to 100,000",
               std::log(large.seconds / medium.seconds) / std::log(100.0 / 16), 1.5);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
