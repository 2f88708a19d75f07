// Star clusters' Lagrangian radii through core collapse, beside PeTar's from the same initial conditions.

#include "analysis/star_systems.h"
#include "benchmarks.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "studio/charts.h"

namespace sombrero::benchmarks {
namespace {

constexpr glm::dvec4 kEnclosedFractions(0.01, 0.1, 0.5, 0.9);
/// The orbits are chaotic, so two codes agree only on average. The radii are measured after each unit of
/// time, and averaged over this many units, and over the seeds from 1 to kClusterSeeds.
constexpr int kRadiiWindow = 20, kClusterSeeds = 2;
using RadiiHistory = std::array<glm::dvec4, 20>;
/// Measured in the same way on PeTar's snapshots. docs/validation.md has its settings.
constexpr RadiiHistory kPetarRadii = {{
    {0.113, 0.281, 0.749, 2.22},  {0.112, 0.272, 0.737, 2.4},   {0.0956, 0.244, 0.742, 2.62},
    {0.0924, 0.232, 0.739, 2.82}, {0.0779, 0.214, 0.741, 3.18}, {0.0731, 0.2, 0.754, 3.29},
    {0.0661, 0.185, 0.776, 3.52}, {0.0605, 0.173, 0.782, 3.77}, {0.053, 0.158, 0.802, 4.04},
    {0.0512, 0.156, 0.803, 4.42}, {0.0548, 0.159, 0.798, 4.87}, {0.0473, 0.145, 0.819, 5.44},
    {0.0392, 0.129, 0.862, 5.6},  {0.0317, 0.113, 0.924, 5.98}, {0.027, 0.11, 0.999, 6.79},
    {0.0284, 0.114, 1.07, 8.22},  {0.0315, 0.12, 1.11, 8.98},   {0.0307, 0.126, 1.16, 10.1},
    {0.0267, 0.132, 1.25, 10.8},  {0.0306, 0.152, 1.34, 12.5},
}};

/// Of equal stars.
glm::dvec4 lagrangian_radii(const Particles& stars, const Vec3& centre) {
  std::vector<glm::dvec2> distances;
  for (const Vec3& x : stars.position) distances.emplace_back(glm::distance(x, centre), 1);
  glm::dvec4 radii;
  for (int k = 0; k < 4; ++k) radii[k] = weighted_quantile(distances, kEnclosedFractions[k]);
  return radii;
}

/// Runs one cluster, adds its share to the mean radii, and returns its worst relative change of energy.
double follow_collapse(int seed, RadiiHistory& mean_radii) {
  Scene scene = open_source("core-collapse").scene;
  scene.seed = seed;
  Simulation cluster = start_simulation(scene);
  const double energy = diagnose(cluster).energy();
  // The collapse ends when the first binary of 10 kT forms. At the start, 3 N kT / 2 is minus the energy.
  const double hard = -10 * energy / (1.5 * static_cast<double>(cluster.size()));
  double collapse = HUGE_VAL, worst = 0;
  for (int time = 1; time <= kRadiiWindow * std::ssize(mean_radii); ++time) {
    cluster.run_until(time);
    const Snapshot now = cluster.snapshot();
    const StarSystems systems = StarSystems::of_cluster(cluster.scene(), ParticleView::of(now)).value();
    mean_radii[(time - 1) / kRadiiWindow] +=
        lagrangian_radii(now.particles, systems.core.centre) / double{kRadiiWindow * kClusterSeeds};
    if (time < collapse && !systems.pairs.empty() && systems.pairs[0].binding_energy >= hard) collapse = time;
    worst = std::max(worst, std::abs(diagnose(cluster, now).energy() / energy - 1));
  }
  Scorecard::note(fmt::format("Seed {}: time of the first binary of 10 kT", seed), collapse);
  Scorecard::note(fmt::format("Seed {}: worst change of energy", seed), worst);
  return worst;
}

void plot_lagrangian_radii(const RadiiHistory& ours) {
  render::Chart chart{.x = {"time (Hénon units)"}, .y = {"Lagrangian radius", true}};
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

bool core_collapse() {
  Scorecard card;
  RadiiHistory radii{};
  double worst = 0;
  for (int seed = 1; seed <= kClusterSeeds; ++seed) worst = std::max(worst, follow_collapse(seed, radii));
  card.at_most("Worst change of energy", worst, 1e-4);
  plot_lagrangian_radii(radii);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
