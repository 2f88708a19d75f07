// Compares gas with known solutions, and writes the plots of docs/validation.md into the current folder.

#include "benchmarks.h"
#include "scene/gas_scale.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/png.h"
#include "sombrero/io/scene_file.h"
#include "studio/charts.h"
#include "studio/measurement_chart.h"
#include "support/gas_problems.h"

namespace sombrero::benchmarks {
namespace {

using problems::kGamma;
using render::distinct_colour;
using Curve = std::vector<glm::dvec2>;

/// The mean of the points in each of `bins` equal bins of x.
Curve binned(const Curve& points, double low, double high, int bins) {
  std::vector<Vec3> sums(bins, Vec3(0));
  for (const glm::dvec2& point : points) {
    if (point.x >= low && point.x < high)
      sums[static_cast<int>((point.x - low) / (high - low) * bins)] += Vec3(point, 1);
  }
  Curve means;
  for (const Vec3& sum : sums) {
    if (sum.z > 0) means.emplace_back(sum / sum.z);
  }
  return means;
}

void add_pair(render::Chart& chart, const std::string& name, Curve measured, Curve known) {
  const render::Colour colour = distinct_colour(chart.series.size() / 2);
  chart.series.push_back({.name = name, .colour = colour, .points = std::move(measured), .dotted = true});
  chart.series.push_back(
      {.name = "its solution", .colour = colour, .points = std::move(known), .dashed = true});
}

void plot(const std::string& name, const render::Chart& chart) {
  studio::save_chart(fmt::format("gas-{}.svg", name), chart, render::Paper::white);
}

Particles run_to(Simulation simulation, double time) {
  simulation.run_until(time);
  return simulation.snapshot().particles;
}

void check_shock_tube(Scorecard& card) {
  constexpr double kTime = 0.1;
  const Particles end = run_to(problems::shock_tube(256, 2).start(), kTime);
  std::array<Curve, 2> measured, known;
  double error = 0;
  for (std::size_t i = 0; i < end.size(); ++i) {
    measured[0].emplace_back(end.position[i].x, end.optional_column("density")[i]);
    measured[1].emplace_back(end.position[i].x, end.velocity[i].x);
  }
  for (int k = 0; k <= 400; ++k) {
    const double x = 0.3 + 0.001 * k;
    for (const int field : {0, 1})
      known[field].emplace_back(x, problems::shock_tube_at((x - 0.5) / kTime, 2)[field]);
  }
  for (Curve& curve : measured) curve = binned(curve, 0.3, 0.7, 50);
  for (const glm::dvec2& point : measured[0])
    error += std::abs(point.y - problems::shock_tube_at((point.x - 0.5) / kTime, 2).x) / 50;
  card.at_most("Sod, 2D: mean error of the density", error, 0.02);
  render::Chart chart{{"x"}, {"Sod's tube at t = 0.1"}};
  add_pair(chart, "density", measured[0], known[0]);
  add_pair(chart, "velocity", measured[1], known[1]);
  plot("sod", chart);
}

/// The density behind Sedov's shock front, in the parametric form of Landau and Lifshitz (1987), section 106.
Curve blast_solution(double front) {
  constexpr double kNu = -(13 * kGamma * kGamma - 7 * kGamma + 12) / ((3 * kGamma - 1) * (2 * kGamma + 1));
  Curve curve;
  for (int k = 1; k <= 100; ++k) {
    const double inner = std::pow(k / 100.0, 6);
    const double v = (1 + inner / 4) / kGamma;
    const double outer = (5 - 4 * v) / 2;
    curve.emplace_back(
        front * std::pow(std::pow(outer, kNu) * std::pow(inner, 10.0 / 13) / square(4 * v / 3), 0.2),
        4 * std::pow(inner, 9.0 / 13) * std::pow(outer, -3 * kNu) * std::pow(4 * (1 - v), -6));
  }
  curve.insert(curve.end(), {{front, 1}, {0.5, 1}});
  return curve;
}

void check_blast(Scorecard& card) {
  constexpr double kTime = 0.05;
  const Particles end = run_to(problems::blast(64).start(), kTime);
  Curve densities;
  double energy = totals_of(end).kinetic_energy;
  for (std::size_t i = 0; i < end.size(); ++i) {
    densities.emplace_back(glm::length(end.position[i] - 0.5), end.optional_column("density")[i]);
    energy += end.mass[i] * end.optional_column("u")[i];
  }
  densities = binned(densities, 0, 0.5, 60);
  const glm::dvec2 peak = std::ranges::max(densities, {}, [](const glm::dvec2& point) { return point.y; });
  card.at_most("Sedov, 64^3: the peak's radius, off by %",
               100 * std::abs(peak.x / problems::blast_radius(kTime) - 1), 5);
  Scorecard::note("Its density, for 4", peak.y);
  card.at_most("Change of energy, %", 100 * std::abs(energy - 1), 1);
  render::Chart chart{{"radius"}, {"Sedov's blast at t = 0.05"}};
  add_pair(chart, "density", densities, blast_solution(problems::blast_radius(kTime)));
  plot("sedov", chart);
}

/// Kinetic and thermal energy of Evrard's collapse, from a 1D Lagrangian code with 1,000 unsoftened shells
/// (von Neumann and Richtmyer 1950).
std::array<Curve, 2> collapse_solution() {
  constexpr int kShells = 1000;
  std::vector<double> radius(kShells + 1), velocity(kShells + 1), energy(kShells, 0.05),
      pressure(kShells + 1), mass(kShells + 1);
  for (int i = 0; i <= kShells; ++i) radius[i] = std::pow(double(i) / kShells, 0.75);
  for (int i = 0; i < kShells; ++i) mass[i] = square(radius[i + 1]) - square(radius[i]);
  const auto volume = [&](int i) {
    return 4 * kPi / 3 * (std::pow(radius[i + 1], 3) - std::pow(radius[i], 3));
  };
  std::array<Curve, 2> curves;
  double time = 0, dt = 0;
  while ((time += dt) < 3) {
    dt = 1e-3;
    double within = 0, kinetic = 0, thermal = 0;
    for (int i = 0; i < kShells; ++i) {
      const double closing = std::max(velocity[i] - velocity[i + 1], 0.0);
      const double sound = std::sqrt(kGamma * (kGamma - 1) * energy[i]);
      pressure[i] = mass[i] / volume(i) * ((kGamma - 1) * energy[i] + closing * (2 * closing + 0.1 * sound));
      dt = std::min(dt, 0.2 * (radius[i + 1] - radius[i]) / (sound + 4 * closing));
    }
    for (int i = 0; i < kShells; ++i) energy[i] += pressure[i] * volume(i) / mass[i];
    for (int i = 1; i <= kShells; ++i) {
      const double inertia = (mass[i - 1] + mass[i]) / 2;
      within += mass[i - 1];
      velocity[i] += dt * (4 * kPi * square(radius[i]) * (pressure[i - 1] - pressure[i]) / inertia -
                           within / square(radius[i]));
      radius[i] += dt * velocity[i];
      kinetic += inertia * square(velocity[i]) / 2;
    }
    for (int i = 0; i < kShells; ++i) thermal += mass[i] * (energy[i] -= pressure[i] * volume(i) / mass[i]);
    if (time < 0.02 * static_cast<double>(curves[0].size())) continue;
    curves[0].emplace_back(time, kinetic);
    curves[1].emplace_back(time, thermal);
  }
  return curves;
}

void check_collapse(Scorecard& card) {
  Simulation sphere = problems::collapse(48).start();
  const double start = diagnose(sphere).energy();
  std::array<Curve, 2> measured;
  double worst = 0;
  for (int k = 1; k <= 30; ++k) {
    sphere.run_until(0.1 * k);
    const Diagnostics now = diagnose(sphere);
    measured[0].emplace_back(now.time, now.kinetic);
    measured[1].emplace_back(now.time, now.thermal);
    worst = std::max(worst, std::abs(now.energy() / start - 1));
  }
  const std::array<Curve, 2> known = collapse_solution();
  Scorecard::note(fmt::format("Evrard, {} particles: last thermal energy over the shells'", sphere.size()),
                  measured[1].back().y / known[1].back().y);
  card.at_most("Worst change of energy, %", 100 * worst, 1);
  render::Chart chart{{"time"}, {"Evrard's collapse: energy"}};
  add_pair(chart, "kinetic", measured[0], known[0]);
  add_pair(chart, "thermal", measured[1], known[1]);
  plot("evrard", chart);
}

/// Each particle is a dot, coloured by its initial density.
void draw_shear_layer() {
  constexpr int kSide = 320;
  const problems::GasProblem problem = problems::shear_layer(200);
  Simulation layer = problem.start();
  Image image{3 * kSide, kSide, std::vector<std::uint8_t>(std::size_t{9} * kSide * kSide)};
  for (int panel = 0; panel < 3; ++panel) {
    layer.run_until(0.6 + 0.6 * panel);
    const Particles now = layer.snapshot().particles;
    for (std::size_t i = 0; i < 9 * now.size(); ++i) {
      const glm::ivec2 pixel =
          (glm::ivec2(double{kSide} * now.position[i / 9]) + glm::ivec2(i % 3, i % 9 / 3)) % kSide;
      const glm::vec3 colour =
          255.0F * distinct_colour(std::abs(problem.particles.position[i / 9].y - 0.5) < 0.25 ? 0 : 1);
      for (int channel = 0; channel < 3; ++channel)
        image.rgb[3 * (pixel.y * image.width + panel * kSide + pixel.x) + channel] =
            static_cast<std::uint8_t>(colour[channel]);
    }
  }
  io::save_png("gas-kelvin-helmholtz.png", image);
}

/// Kim et al. (2016), with a rigid halo. Kennicutt's (1998) relation is for Chabrier's mass function.
void check_star_formation(Scorecard& card) {
  constexpr double kEnd = 300, kRecent = 50;  // Myr
  Simulation disc = start_simulation(io::parse_scene(
      "particles = 80000\nsoftening = 0.15\ngas.model = 'galactic'\n[[galaxy]]\n"
      "disc = {mass = 3.438e10, scale_length = 3.43, height = 0.343, share = 0.45}\n"
      "gas = {mass = 8.593e9, share = 0.5}\nbulge = {mass = 4.297e9, radius = 0.343, share = 0.05}\n"
      "halo = {mode = 'rigid', virial_mass = 1.074e12, concentration = 10}",
      "AGORA"));
  disc.run_until(kEnd);
  const Snapshot end = disc.snapshot();
  const Particles& all = end.particles;
  const Vec3 centre = GalaxyStructure(disc.scene(), end).centre();
  std::array<glm::dvec2, 11> rings{};  // masses of gas and of young stars, in rings 1 kpc wide
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto ring = static_cast<std::size_t>(glm::length(glm::dvec2(all.position[i] - centre)));
    if (ring < rings.size())
      rings[ring] += all.mass[i] * glm::dvec2(all.component[i] == Component::gas,
                                              all.optional_column("birth_time")[i] > kEnd - kRecent);
  }
  Curve measured, known;
  // In Msun/pc^2. Below this surface density, real discs also depart from the relation (Bigiel et al. 2008).
  constexpr double kMinSurfaceDensity = 10;
  double worst = 1, worst_outer = 1;
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    const glm::dvec2 surface = rings[ring] / (1e6 * kPi * static_cast<double>(2 * ring + 1));
    measured.emplace_back(surface.x, surface.y / kRecent);
    known.emplace_back(surface.x, 1.515e-4 * std::pow(surface.x, 1.4));
    double& gap = surface.x > kMinSurfaceDensity ? worst : worst_outer;
    gap = std::max({gap, measured.back().y / known.back().y, known.back().y / measured.back().y});
  }
  card.at_most("AGORA disc: the ring farthest from Kennicutt and Schmidt, times", worst, 2);
  Scorecard::note("The same where the gas is below 10 Msun/pc^2", worst_outer);
  Scorecard::note("Its star formation, Msun/yr", diagnose(disc, end).star_formation_rate);
  render::Chart chart{{"gas (Msun/pc^2)", true}, {"star formation (Msun/yr/kpc^2)", true}};
  add_pair(chart, "rings of 1 kpc", measured, known);
  chart.series.back().name = "Kennicutt and Schmidt";
  plot("kennicutt-schmidt", chart);
}

void check_starburst(Scorecard& card) {
  constexpr double kEnd = 1200;
  Scene scene = open_source("antennae-gas").scene;
  scene.particles = 24'000;
  render::Chart chart;
  for (const char* name : {"merger", "twice one alone"}) {
    Simulation run = start_simulation(scene);
    run.run_until(kEnd);
    const analysis::Measurement& history = *analysis::find_measurement("star_formation");
    analysis::Observation now(run);
    const std::array readings = {studio::Reading{scene, measure(history, now)}};
    const render::Chart own = studio::chart_of(history.plots[0], readings);
    Curve rates = own.series[0].points;
    for (glm::dvec2& point : rates) point.y *= 2.0 / static_cast<double>(scene.galaxies.size());
    chart.x = own.x;
    chart.y = own.y;
    chart.series.push_back({name, distinct_colour(chart.series.size()), rates});
    scene.galaxies.resize(1);
    scene.orbit = {};
    scene.particles /= 2;
  }
  const glm::dvec2 peak =
      std::ranges::max(chart.series[0].points, {}, [](const glm::dvec2& point) { return point.y; });
  const double quiet = binned(chart.series[1].points, peak.x - 100, peak.x + 100, 1).at(0).y;
  Scorecard::note("Antennae: the peak of star formation, Msun/yr", peak.y);
  card.at_least("Over that of the two galaxies apart", peak.y / quiet, 3);
  plot("starburst", chart);
}

}  // namespace

bool gas_validation() {
  Scorecard card;
  check_shock_tube(card);
  check_blast(card);
  check_collapse(card);
  draw_shear_layer();
  return card.all_met();
}

bool star_formation() {
  Scorecard card;
  check_star_formation(card);
  check_starburst(card);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
