#include <set>

#include "engine/fitting.h"
#include "engine/simulation_access.h"
#include "models/scene_edits.h"
#include "scene/particle_softening.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

/// A galaxy with a live halo, and a cluster that is a thousand times smaller.
Scene host_and_cluster() {
  Scene scene{.particles = 900, .method = Method::direct, .device = Device::cpu};
  scene.galaxies = {{.black_hole_mass = 1e6, .disc = {.mass = 5e10}, .halo = {.mass = 6e11, .radius = 40}},
                    {.position = {30, 0, 0},
                     .velocity = {0, 150, 0},
                     .bulge = {.mass = 1e5, .profile = BulgeProfile::plummer, .radius = 0.005, .share = 1}}};
  return scene;
}

double softening_in(Simulation& simulation, std::uint16_t galaxy, Component component) {
  const Particles& particles = *simulation.state().columns;
  std::size_t row = 0;
  while (particles.galaxy.at(row) != galaxy || particles.component[row] != component) ++row;
  return softening_of(simulation.scene(), particles, row);
}

TEST(FittedSoftening, SuitsEachPartAndIgnoresTheSeed) {
  Scene scene = host_and_cluster();
  Simulation first = start_simulation(scene);
  // For Plummer's sphere, a quarter of the mass is within 0.81 scale radii.
  EXPECT_NEAR(softening_in(first, 1, Component::bulge), 0.005 * 0.81 * std::cbrt(4 * std::log(2) / 300),
              3e-5);
  EXPECT_THAT(softening_in(first, 0, Component::disc), testing::AllOf(testing::Gt(0.2), testing::Lt(0.6)));
  EXPECT_GT(softening_in(first, 0, Component::halo), 3);
  EXPECT_EQ(softening_in(first, 0, Component::black_hole), softening_in(first, 0, Component::disc));
  scene.seed = 7;
  EXPECT_EQ(start_simulation(scene).state().columns->optional_columns,
            first.state().columns->optional_columns);
  // This is how the window restarts a scene.
  EXPECT_EQ(start_simulation(first.scene()).state().columns->optional_columns,
            first.state().columns->optional_columns);
}

TEST(FittedSoftening, OfAFileSuitsEachComponent) {
  Particles particles = plummer_ball(300);
  std::ranges::fill(particles.component, Component::halo);
  Particles small = plummer_ball(300);
  for (Vec3& x : small.position) x *= 1e-3;
  std::ranges::fill(small.component, Component::bulge);
  particles.append(small);
  Simulation simulation({.units = UnitSystem::n_body, .method = Method::direct}, {particles});
  EXPECT_NEAR(softening_in(simulation, 0, Component::halo), 0.15, 0.05);
  EXPECT_NEAR(softening_in(simulation, 0, Component::bulge), 0.15e-3, 0.05e-3);
}

TEST(FittedSoftening, IsOverriddenByAGivenSoftening) {
  Simulation simulation = start_simulation(host_and_cluster());
  const Scene fitted = simulation.scene();
  Scene edited = fitted;
  edited.softenings[static_cast<std::size_t>(Component::halo)] = 2;
  simulation.reconfigure(edited);
  EXPECT_EQ(softening_in(simulation, 0, Component::halo), 2);
  EXPECT_LT(softening_in(simulation, 1, Component::bulge), 0.001);

  edited = fitted;
  edited.softening = 0.123;
  simulation.reconfigure(edited);
  EXPECT_EQ(softening_in(simulation, 1, Component::bulge), 0.123);
  models::reconcile_edit(fitted, edited);
  Simulation restarted = start_simulation(edited);
  EXPECT_EQ(softening_in(restarted, 1, Component::bulge), 0.123);
}

TEST(FittedSoftening, ResumesExactlyBesideTracers) {
  Scene scene = host_and_cluster();
  scene.particles = 200;
  scene.galaxies[0].tracers.share = 1;
  scene.dt = 0.2;
  scene.stepping = sombrero::Stepping::individual;
  Simulation simulation = start_simulation(scene);
  simulation.step();
  const Scratch folder;
  save_run(folder.path("run.hdf5"), simulation, scene.view);
  Simulation resumed = start_simulation(open_source(folder.path("run.hdf5")));
  simulation.step();
  resumed.step();
  EXPECT_TRUE(resumed.scene().own_softenings);
  EXPECT_EQ(resumed.snapshot().particles.velocity, simulation.snapshot().particles.velocity);
}

TEST(FittedSoftening, ManyDistinctValuesAreMergedIntoAFew) {
  Particles particles = plummer_ball(400);
  std::vector<double>& stated = particles.optional_columns["eps"];
  for (std::size_t i = 0; i < particles.size(); ++i) stated.push_back(0.01 * std::pow(1.005, i));
  const Simulation simulation({.units = UnitSystem::n_body, .method = Method::direct}, {particles});
  const std::span<const double> used = simulation.state().columns->optional_column("eps");
  EXPECT_LE(std::set(used.begin(), used.end()).size(), 6);
  for (std::size_t i = 0; i < used.size(); ++i) EXPECT_NEAR(std::log(used[i] / stated[i]), 0, 0.25);
}

TEST(FittedSoftening, HermiteKeepsTheSofteningsThatParticlesState) {
  Particles particles = plummer_ball(3);
  particles.optional_columns["eps"] = {0.01, 0.2, NAN};
  const Scene scene{.units = UnitSystem::n_body, .particles = 3, .integrator = Integrator::hermite};
  const auto expect_stated = [](Simulation simulation) {
    EXPECT_TRUE(simulation.scene().own_softenings);
    EXPECT_EQ(simulation.state().columns->optional_columns.at("eps"), (std::vector{0.01, 0.2, 0.0}));
  };
  expect_stated(Simulation(scene, {particles}));
  expect_stated(start_simulation(Source{"stars", scene, std::make_shared<Snapshot>(Snapshot{particles})}));
}

TEST(FittedSoftening, HermiteLeavesGeneratedParticlesUnsoftened) {
  Scene scene{.units = UnitSystem::n_body, .particles = 50, .integrator = Integrator::hermite};
  scene.galaxies = {{.bulge = {.mass = 1, .profile = BulgeProfile::plummer, .radius = 1}}};
  const Snapshot fitted = start_simulation(scene).snapshot();
  EXPECT_TRUE(fitted.particles.optional_column("eps").empty());
  scene.softening = 0;
  EXPECT_EQ(fitted.particles.velocity, start_simulation(scene).snapshot().particles.velocity);
}

TEST(PresetStep, BecomesTheMaximumStepOnceThePhysicsIsEdited) {
  const auto stepping_of = [](Scene scene) {
    resolve_stepping(scene);
    return scene.stepping;
  };
  Scene scene = preset("plummer", 300);
  scene.method = Method::direct;
  scene.seed = 5;
  EXPECT_EQ(stepping_of(scene), sombrero::Stepping::automatic);
  Simulation simulation = start_simulation(scene);
  EXPECT_EQ(simulation.step_counts().stepping, "fixed");
  scene.galaxies[0].bulge.mass *= 3;
  EXPECT_EQ(stepping_of(scene), sombrero::Stepping::individual);
  scene.dt = 0.01;
  EXPECT_EQ(stepping_of(scene), sombrero::Stepping::automatic);

  Scene running = simulation.scene();
  running.softening = 0.001;
  simulation.reconfigure(running);
  EXPECT_EQ(simulation.step_counts().stepping, "individual");
}

TEST(Thinning, KeepsEachComponentsMassAndEveryHeavyBody) {
  Particles particles = plummer_ball(3000);
  for (std::size_t i = 0; i < 40; ++i) particles.component[i] = Component::bulge;
  for (std::size_t i = 2000; i < 3000; ++i) particles.component[i] = Component::halo, particles.mass[i] *= 50;
  for (const std::size_t row : {100, 101, 1500}) particles.component[row] = Component::black_hole;
  particles.mass[700] = 1000;
  particles.mass[701] = 1;
  const auto masses_of = [](const Particles& some) {
    std::map<Component, double> masses;
    for (std::size_t i = 0; i < some.size(); ++i) masses[some.component[i]] += some.mass[i];
    return masses;
  };
  for (const std::size_t count : {20, 200, 2999}) {
    const Particles kept = thinned(particles, count);
    ASSERT_EQ(kept.size(), count);
    EXPECT_EQ(std::ranges::adjacent_find(kept.id, std::greater_equal()), kept.id.end());
    for (const auto& [component, mass] : masses_of(particles))
      EXPECT_NEAR(masses_of(kept)[component], mass, 1e-10 * mass);
    for (const std::size_t row : {100, 101, 700, 701, 1500}) {
      const auto found = std::ranges::find(kept.id, row);
      ASSERT_NE(found, kept.id.end()) << row;
      EXPECT_EQ(kept.mass[found - kept.id.begin()], particles.mass[row]);
    }
  }
  EXPECT_THAT([&] { thinned(particles, 5); }, throws_input_error("at least 6"));
}

}  // namespace
}  // namespace sombrero::test
