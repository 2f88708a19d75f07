// A star cluster's Lagrangian radii through core collapse, beside PeTar's from the same start.

#include "benchmarks.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/structure.h"
#include "studio/charts.h"

namespace sombrero::benchmarks {
namespace {

constexpr glm::dvec4 kEnclosedFractions(0.01, 0.1, 0.5, 0.9);
/// The radii are measured after each unit of time, and averaged over this many.
constexpr int kRadiiWindow = 16;
/// Measured in the same way on PeTar's snapshots. docs/validation.md has its settings.
constexpr std::array<glm::dvec4, 28> kPetarRadii = {{
    // PETAR
}};

/// About the density centre.
glm::dvec4 lagrangian_radii(const Scene& scene, const Snapshot& now) {
  const Vec3 centre = GalaxyStructure(scene, now).core().centre;
  std::vector<glm::dvec2> distances;
  for (const Vec3& x : now.particles.position) distances.emplace_back(glm::distance(x, centre), 1);
  glm::dvec4 radii;
  for (int k = 0; k < 4; ++k) radii[k] = weighted_quantile(distances, kEnclosedFractions[k]);
  return radii;
}

// HARDEST
void plot_lagrangian_radii(std::span<const glm::dvec4> ours) {
  render::Chart chart{.x = {"time (Henon units)"}, .y = {"Lagrangian radius", true}};
  for (int k = 3; k >= 0; --k) {
    for (const bool is_ours : {true, false}) {
      render::Series& series = chart.series.emplace_back();
      series = {.name = is_ours ? fmt::format("{:g}%", 100 * kEnclosedFractions[k]) : "PeTar",
                .colour = render::distinct_colour(k),
                .dashed = !is_ours};
      for (std::size_t window = 0; window < ours.size(); ++window) {
        series.points.emplace_back(kRadiiWindow * (static_cast<double>(window) + 0.5),
                                   (is_ours ? ours[window] : kPetarRadii[window])[k]);
      }
    }
  }
  studio::save_chart("core-collapse.svg", chart, render::Paper::white);
}

}  // namespace

// The collapse ends when the first binary of 10 kT forms.
bool core_collapse() {
  const Stopwatch watch;
  Simulation cluster = start_simulation(open_source("core-collapse"));
  const double energy = diagnose(cluster).energy();
  const auto count = static_cast<double>(cluster.size());
  const double half_mass = lagrangian_radii(cluster.scene(), cluster.snapshot())[2];
  const double relaxation =
      0.138 * count / std::log(0.11 * count) * std::pow(half_mass, 1.5);  // Spitzer (1987)
  std::vector<glm::dvec4> radii(kPetarRadii.size(), glm::dvec4(0));
  double collapse = HUGE_VAL, worst = 0;
  for (int time = 1; time <= kRadiiWindow * std::ssize(radii); ++time) {
    cluster.run_until(time);
    const Snapshot now = cluster.snapshot();
    radii[(time - 1) / kRadiiWindow] += lagrangian_radii(cluster.scene(), now) / double{kRadiiWindow};
    if (time < collapse && hardest_binary(now.particles) >= 10) collapse = time;
    worst = std::max(worst, std::abs(diagnose(cluster, now).energy() / energy - 1));
  }
  Scorecard card;
  Scorecard::note("Time of the collapse", collapse);
  card.at_least("In half-mass relaxation times", collapse / relaxation, 12);
  card.at_most("The same", collapse / relaxation, 19);
  for (int k = 0; k < 4; ++k) {
    double sum = 0;
    for (std::size_t window = 0; window < radii.size(); ++window)
      sum += square(std::log(radii[window][k] / kPetarRadii[window][k]));
    Scorecard::note(fmt::format("The {:g}% radius differs from PeTar's, rms %", 100 * kEnclosedFractions[k]),
                    100 * std::sqrt(sum / static_cast<double>(radii.size())));
  }
  card.at_most("Worst change of energy", worst, 1e-4);
  card.at_most("Seconds", watch.seconds(), 300);
  plot_lagrangian_radii(radii);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
