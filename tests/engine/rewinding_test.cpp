// Starting from today: whatever is rewound by an age must arrive where the scene puts it.

#include "engine/sampling.h"
#include "models/scene_edits.h"
#include "models/sky_place.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "sombrero/io/particle_file.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

Snapshot run_to_today(const Scene& scene) {
  Simulation simulation = start_simulation(scene);
  EXPECT_EQ(simulation.time(), -scene.age);
  simulation.run_until(0);
  return simulation.snapshot();
}

/// The median of ever smaller spheres.
Vec3 densest_point_of(const Particles& particles, std::size_t galaxy) {
  std::vector<Vec3> points;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.galaxy[i] == galaxy) points.push_back(particles.position[i]);
  }
  while (points.size() > 40) {
    const Vec3 centre = spread_of(points).centre;
    std::ranges::sort(points, {}, [&](const Vec3& point) { return glm::distance(point, centre); });
    points.resize(points.size() * 4 / 5);
  }
  return spread_of(points).centre;
}

Scene heavy_live_satellite() {
  return io::parse_scene(R"(
    particles = 500
    age = 1500
    dt = 3
    softening = 0.3
    method = "direct"
    potential = { kind = "mw2014" }
    [[galaxy]]
    position = [18, 2.5, -6.5]
    velocity = [240, -30, 210]
    bulge = { mass = 4e9, profile = "plummer", radius = 1.2, cutoff = 8 }
  )",
                         "test");
}

TEST(Rewinding, ACircularOrbitStartsAtTheAngleThatItsAgeGives) {
  Scene scene{.units = UnitSystem::n_body, .bodies = {{0, {1, 0, 0}, {0, 1, 0}}}};
  scene.potentials = {{.kind = PotentialKind::point, .mass = 1}};
  scene.age = 2;
  Source source{"test", scene};
  const Snapshot start = start_of(source);
  EXPECT_EQ(start.time, -2);
  EXPECT_LT(glm::distance(start.particles.position[0], {std::cos(2), -std::sin(2), 0}), 1e-6);
  EXPECT_LT(glm::distance(start.particles.velocity[0], {std::sin(2), std::cos(2), 0}), 1e-6);

  // The clock may start elsewhere, and today is then an age later.
  source = {"test", scene};
  source.scene.start_time = 10;
  const Snapshot later = start_of(source);
  EXPECT_EQ(later.time, 10);
  EXPECT_LT(glm::distance(later.particles.position[0], start.particles.position[0]), 1e-6);
}

TEST(Rewinding, BodiesReturnThroughFrictionAndATurningBar) {
  Scene scene{.bodies = {{1e10, {12, 0, 3}, {0, 200, 40}}, {0, {-9, 0, 1}, {30, -180, 0}}}};
  scene.potentials = {{.kind = PotentialKind::mw2014},
                      {.kind = PotentialKind::bar, .mass = 1e10, .pattern_speed = 40, .angle = 25}};
  scene.friction = true;
  scene.softening = 0.5;
  scene.age = 400;
  const Snapshot today = run_to_today(scene);
  for (const std::size_t i : {0, 1})
    EXPECT_LT(glm::distance(today.particles.position[i], scene.bodies[i].position), 0.02) << i;

  Source source{"test", scene}, without_friction = source;
  without_friction.scene.friction = false;
  EXPECT_GT(
      glm::distance(start_of(source).particles.position[0], start_of(without_friction).particles.position[0]),
      5);
}

TEST(Rewinding, RecoilingHostsAndRigidSatellitesArriveTogether) {
  const Scene scene = preset("sagittarius", 200);
  Source source{"test", scene};
  const Snapshot start = start_of(source), today = run_to_today(scene);
  ASSERT_EQ(today.halos.size(), 3U);
  for (const std::size_t g : {0, 1}) {
    const PhasePoint wanted = models::place_of(scene.galaxies[g], scene);
    EXPECT_LT(glm::distance(today.halos[g].position, wanted.position), 0.05) << g;
    EXPECT_LT(glm::distance(today.halos[g].velocity, wanted.velocity), 0.5) << g;
  }
  EXPECT_LT(glm::length(today.halos[2].position), 0.01);
  // The Galaxy has come far, and has brought its disc of tracers along.
  EXPECT_GT(glm::length(start.halos[2].position), 50);
  EXPECT_LT(glm::distance(densest_point_of(start.particles, 2), start.halos[2].position), 5);
  EXPECT_LT(glm::length(densest_point_of(today.particles, 2)), 5);
}

TEST(Rewinding, TrialRunsBringALiveSatelliteHome) {
  // The satellite's chaos leaves a miss of 0.3 to 1.1 kpc, depending on the seed. Without trials it is 14.
  Scene scene = heavy_live_satellite();
  const auto miss = [&] {
    return glm::distance(densest_point_of(run_to_today(scene).particles, 0), scene.galaxies[0].position);
  };
  EXPECT_LT(miss(), 2);
  scene.arrival.correct = false;
  EXPECT_GT(miss(), 10);
}

TEST(Rewinding, TheResultOfTheTrialsIsReported) {
  Source source{"test", heavy_live_satellite()};
  source.scene.arrival.trials = 1;
  start_of(source);
  EXPECT_THAT(source.warnings, testing::Contains(HasSubstr("raise arrival.trials")));

  source = {"test", heavy_live_satellite()};
  source.scene.galaxies[0].bulge = {.mass = 1e8, .profile = BulgeProfile::plummer, .radius = 5, .cutoff = 20};
  start_of(source);
  EXPECT_THAT(source.warnings, testing::Contains(HasSubstr("galaxy 1 dissolves")));
}

TEST(Rewinding, AFittedSceneGivesTheSameStartAndASavedRunIsNotRewoundAgain) {
  Source source{"test", preset("palomar-5", 300)};
  source.scene.dt.reset();
  source.scene.age = 100;
  const Snapshot first = start_of(source);
  EXPECT_EQ(start_of(source).particles.position, first.particles.position);

  Scratch scratch;
  Simulation simulation(source.scene, first);
  simulation.step();
  save_run(scratch.path("run.hdf5"), simulation, {});
  Source saved = open_source(scratch.path("run.hdf5"));
  const Snapshot resumed = start_of(saved);
  EXPECT_EQ(resumed.time, simulation.time());
  EXPECT_EQ(resumed.particles.position, simulation.snapshot().particles.position);
}

TEST(Rewinding, ABoundFileMovesAsOneAndACatalogueStarByStar) {
  Scratch scratch;
  Scene cluster{.particles = 200};
  cluster.galaxies = {{.bulge = {.mass = 1e5, .profile = BulgeProfile::plummer, .radius = 0.01}}};
  Simulation model = start_simulation(cluster);
  save_run(scratch.path("cluster.hdf5"), model, {});
  const std::string catalogue = scratch.write(
      "stars.csv", "ra,dec,distance,pmra,pmdec,radial_velocity\n10,20,5,1,-2,30\n200,-40,12,-3,1,-100\n");

  Scene scene{.dt = 0.05, .softening = 0.003};
  scene.potentials = {{.kind = PotentialKind::mw2014}};
  scene.files = {{.path = scratch.path("cluster.hdf5"), .sky = {229, 0, 22, -2.7, -2.6, -58}},
                 {.path = catalogue}};
  Source source{"test", scene};
  const Particles wanted = start_of(source).particles;
  source.scene.age = scene.age = 100;
  const Particles start = start_of(source).particles, today = run_to_today(scene).particles;
  EXPECT_GT(glm::distance(start.position[0], wanted.position[0]), 5);
  EXPECT_LT(glm::distance(start.position[0] - start.position[9], wanted.position[0] - wanted.position[9]),
            1e-12);
  EXPECT_LT(glm::distance(densest_point_of(today, 0), models::place_of(scene.files[0], scene).position),
            0.02);
  for (const std::size_t i : {200, 201})
    EXPECT_LT(glm::distance(today.position[i], wanted.position[i]), 0.005) << i;

  // A file that is opened by itself is rewound from its own time.
  Source alone = open_source(catalogue);
  alone.scene.potentials = scene.potentials;
  alone.scene.age = 100;
  EXPECT_LT(glm::distance(start_of(alone).particles.position[1], start.position[201]), 0.005);
}

TEST(SkyPlaces, GiveAstropysPositionAndVelocity) {
  const Scene scene{.bodies = {{.sky = {229.019, -0.121, 21.94, -2.730, -2.654, -58.61}}}};
  const Particles body = generate(scene).particles;
  EXPECT_LT(glm::distance(body.position[0], {7.19706, 0.22365, 15.72560}), 1e-4);
  EXPECT_LT(glm::distance(body.velocity[0], {-45.69479, -149.93831, -11.31147}), 1e-3);
}

TEST(SkyPlaces, AreKeptOrDroppedByAnEdit) {
  const Scene on_sky = preset("palomar-5", 100);
  Scene off_sky = on_sky;
  assign(off_sky, "galaxy.sky.distance", "0");
  models::reconcile_edit(on_sky, off_sky);
  EXPECT_EQ(generate(off_sky).particles.position, generate(on_sky).particles.position);
  Scene back = off_sky;
  back.galaxies[0].sky = on_sky.galaxies[0].sky;
  models::reconcile_edit(off_sky, back);
  EXPECT_EQ(back, on_sky);
}

TEST(Rewinding, RefusesWhatItCannotDoByName) {
  for (const auto& [key, value, message] : std::vector<std::array<std::string, 3>>{
           {"age", "-1", "age must be"},
           {"age", "1e12", "shorten age"},
           {"galaxy.sky.dec", "91", "galaxy.1.sky.dec must be"},
           {"galaxy.position", "1,0,0", "galaxy.1.sky.distance and galaxy.1.position are both given"},
           {"galaxy.2.sky.ra", "10", "give galaxy.2.sky.distance"},
           {"orbit.pericentre", "5", "orbit.pericentre"},
           {"sun.follows", "galaxy.1", "sun.follows"}}) {
    const auto start = [&, key = key, value = value] {
      Scene scene = preset("palomar-5", 100);
      assign(scene, key, value);
      start_simulation(scene);
    };
    EXPECT_THAT(start, throws_input_error(message)) << key;
  }
  Scene universe = preset("lcdm", 64);
  universe.age = 1;
  EXPECT_THAT([&] { start_simulation(universe); }, throws_input_error("set age to 0"));
}

}  // namespace
}  // namespace sombrero::test
