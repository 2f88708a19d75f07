#include "engine/simulation_access.h"
#include "sombrero/core/settings.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "support/hdf5_editor.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

void advance(Simulation& simulation, int steps) {
  for (int step = 0; step < steps; ++step) simulation.step();
}

Simulation resume(Source source) {
  Snapshot start = start_of(source);
  return {source.scene, std::move(start)};
}

/// Two galaxies, one with a rigid halo, under drag and a field.
Scene busy_scene() {
  Scene scene = preset("antennae", 240);
  scene.galaxies[0].halo.mode = HaloMode::rigid;
  scene.softening = 2;
  scene.grid = 16;
  scene.drag = 1e-4;
  scene.field = {1, 2, 0};
  scene.classic.memory = 0.6;
  return scene;
}

const Snapshot& busy_start() {
  static const Snapshot kStart = generate(busy_scene());
  return kStart;
}

class SavedRun : public testing::Test {
 protected:
  void expect_exact_resumption(Simulation& original) const {
    save_run(path, original, {});
    Simulation resumed = resume(open_source(path));
    EXPECT_TRUE(are_identical(resumed.snapshot().particles, original.snapshot().particles));
    advance(original, 2);
    advance(resumed, 2);
    // Compare every byte of a second save: particles, halos, time, steps and the solver's state.
    save_run(path, original, {});
    const std::string expected = io::read_file(path);
    save_run(path, resumed, {});
    EXPECT_TRUE(io::read_file(path) == expected);
  }

  Scratch scratch;
  std::string path = scratch.path("run.hdf5");
};

TEST_F(SavedRun, EveryMethodAndIntegratorResumesBitForBit) {
  for (std::size_t method = 0; method < kMethodNames.size(); ++method) {
    for (std::size_t scheme = 0; scheme < static_cast<std::size_t>(Integrator::hermite); ++scheme) {
      for (const bool periodic : {false, true}) {
        Scene scene = busy_scene();
        scene.method = static_cast<Method>(method);
        scene.integrator = static_cast<Integrator>(scheme);
        scene.dimensions = (scheme + (periodic ? 1 : 0)) % 2 == 0 ? 3 : 2;
        scene.periodic = periodic ? 300 : 0;
        SCOPED_TRACE(
            fmt::format("{} {} periodic {}", kMethodNames[method], kIntegratorNames[scheme], periodic));
        Simulation original(scene, busy_start());
        advance(original, 2);
        expect_exact_resumption(original);
      }
    }
  }
}

TEST_F(SavedRun, IndividualStepsSofteningsHostsAndFrictionResumeBitForBit) {
  for (const Method method : {Method::direct, Method::tree, Method::blur, Method::central}) {
    for (const bool is_hermite : {false, true}) {
      if (is_hermite && method != Method::direct) continue;
      Scene scene = busy_scene();
      scene.method = method;
      scene.stepping = Stepping::individual;
      scene.backwards = method == Method::tree;
      scene.dt = 8;
      scene.friction = true;
      scene.potentials = {{.kind = PotentialKind::bar, .mass = 1e10, .pattern_speed = 40}};
      Snapshot start = busy_start();
      if (is_hermite) {
        scene.integrator = Integrator::hermite;
        scene.drag = 0;
        start.halos.clear();
      }
      SCOPED_TRACE(fmt::format("{} {}", name_of(method), is_hermite));
      Simulation original(scene, start);
      advance(original, 1);
      EXPECT_GT(original.step_counts().halvings, 0);
      expect_exact_resumption(original);
    }
  }
}

TEST_F(SavedRun, ResumesExactlyWhateverHappenedBeforeSaving) {
  Scene scene = busy_scene();
  scene.method = Method::blur_classic;
  Simulation original(scene, busy_start());
  expect_exact_resumption(original);

  scene.integrator = Integrator::euler;
  original.reconfigure(scene);
  expect_exact_resumption(original);
  original.forces();
  expect_exact_resumption(original);

  scene.gravitational_constant = 0;
  original.reconfigure(scene);
  original.nudge({.steered = 5, .wanted_velocity = {1, 0, 0}, .response = 0.5});
  expect_exact_resumption(original);
}

TEST_F(SavedRun, KeepsTheSceneTheViewAndTheStepCount) {
  Simulation original(busy_scene(), busy_start());
  advance(original, 3);
  Scene expected = original.scene();
  expected.view.azimuth = 77;
  EXPECT_THAT(save_run(path, original, expected.view), testing::IsEmpty());
  Source source = open_source(path);
  EXPECT_TRUE(source.scene == expected);
  EXPECT_THAT(source.notes, testing::IsEmpty());

  source.scene.method = Method::central;
  source.scene.particles = 100;
  const Simulation changed = resume(source);
  EXPECT_EQ(changed.size(), 100U);
  EXPECT_EQ(changed.steps(), 3);
  EXPECT_EQ(changed.time(), original.time());
  EXPECT_THAT(save_run(scratch.path("run.gadget"), original, {}),
              has_note("run.gadget.physics holds the physics that this format cannot"));
}

TEST_F(SavedRun, EditsByAnotherProgramOverrideTheSolversState) {
  Simulation original = simulate(scene_with(Method::direct, Device::cpu, 0.1), on_x_axis({0, 1}, {1, 1}));
  save_run(path, original, {});
  Hdf5Editor(path).dataset("PartType4/Velocities", {2, 3}, {0, 0, 0, 0, 5, 0});
  EXPECT_THAT(open_source(path).notes, has_note("starts afresh"));
  EXPECT_NEAR(resume(open_source(path)).snapshot().particles.velocity[1].y, 5, 1e-6);

  Hdf5Editor(path).dataset("PartType1/Coordinates", {1, 3}, {3, 0, 0}).dataset("PartType1/Masses", {1}, {2});
  const Simulation larger = resume(open_source(path));
  EXPECT_THAT(larger.state().columns->mass, testing::ElementsAre(2, 1, 1));
  EXPECT_EQ(larger.scene().softening, 0.1);
}

TEST_F(SavedRun, ANewerVersionAndDamagedStateAreRefusedByName) {
  Simulation original(busy_scene(), busy_start());
  const auto expect_refused = [&](const std::string& cause) {
    EXPECT_THAT([&] { open_source(path); }, throws_input_error("run.hdf5: " + cause));
    save_run(path, original, {});
  };
  save_run(path, original, {});
  Hdf5Editor(path).attribute("Sombrero", "FormatVersion", {4}).remove("PartType2/Masses");
  expect_refused("it has format version 4, and this Sombrero reads up to version 3");
  Hdf5Editor(path).attribute("Sombrero/Solver", "UnitLength", {0});
  expect_refused("Sombrero/Solver: its UnitLength is missing or out of range");
  Hdf5Editor(path).dataset("Sombrero/Solver/Memory", {1}, {NAN});
  expect_refused("Sombrero/Solver: it holds a value that is not finite");
  Hdf5Editor(path).dataset("Sombrero/RigidHalos/Scales", {1}, {0});
  expect_refused("Sombrero/RigidHalos: halo 0");
  Hdf5Editor(path).dataset("Sombrero/Components", {240}, std::vector<double>(240, 99));
  expect_refused("Sombrero/Components: row 0 names no known component");
}

TEST(SavedRunWithGpu, BlurClassicsMemoryPassesBetweenDevices) {
  const Scratch scratch;
  for (const int dimensions : {2, 3}) {
    for (const auto& [from, to] : {std::pair(Device::gpu, Device::cpu), {Device::cpu, Device::gpu}}) {
      Scene scene = scene_with(Method::blur_classic, from, 0.1, dimensions);
      scene.grid = 24;
      scene.classic.memory = 0.9;
      Simulation original = simulate(scene, plummer_ball(200, 3));
      advance(original, 5);
      save_run(scratch.path("run.hdf5"), original, {});
      Source source = open_source(scratch.path("run.hdf5"));
      source.scene.device = to;
      Simulation resumed = resume(source);
      original.step();
      resumed.step();
      const Vec3 expected(original.forces()[7]);
      EXPECT_LT(glm::distance(Vec3(resumed.forces()[7]), expected), 1e-3 * glm::length(expected));
    }
  }
}

// Each fixture was written by its own version. Never regenerate one: they represent the files that users
// keep.

TEST(Version1, ItsSceneFileStillOpens) {
  const Scene scene = open_source(SOMBRERO_SOURCE_DIR "/tests/fixtures/scene-v1.toml").scene;
  EXPECT_EQ(scene.method, Method::blur_classic);
  EXPECT_EQ(scene.classic.memory, 0.5);
  EXPECT_EQ(scene.gravity(), 4.300917270e-6);
  EXPECT_EQ(scene.galaxies.at(0).halo.mode, HaloMode::rigid);
  EXPECT_EQ(scene.galaxies.at(1).bulge.mass, 1e10);
  EXPECT_EQ(scene.bodies.at(0).velocity, Vec3(0, 120, 0));
  EXPECT_EQ(scene.view.elevation, 40);
}

/// The fixtures hold a run's tenth step, and the uninterrupted run's twentieth. Processors differ in their
/// rounding.
void expect_resumes_like_the_original(std::string_view version, double time) {
  const auto fixture = [&](std::string_view name, std::string_view ending) {
    return fmt::format(SOMBRERO_SOURCE_DIR "/tests/fixtures/{}-v{}{}", name, version, ending);
  };
  const Source source = open_source(fixture("run", ".hdf5"));
  EXPECT_TRUE(source.scene == start_simulation(open_source(fixture("scene", ".toml"))).scene());
  EXPECT_THAT(source.notes, testing::IsEmpty());
  Simulation resumed = resume(source);
  EXPECT_EQ(resumed.steps(), 10);
  EXPECT_EQ(resumed.time(), time);
  advance(resumed, 10);

  const Particles expected = read_path(fixture("run", "-later.csv")).snapshot.particles;
  const Particles found = resumed.snapshot().particles;
  ASSERT_TRUE(found.id == expected.id && found.mass == expected.mass &&
              found.component == expected.component);
  for (std::size_t i = 0; i < found.size(); ++i)
    EXPECT_LT(glm::distance(found.velocity[i], expected.velocity[i]), 1e-3) << i;
}

TEST(Version1, ItsSavedRunStillResumesTheSame) { expect_resumes_like_the_original("1", 5); }

TEST(Version2, ItsSceneFileStillOpens) {
  const Scene scene = open_source(SOMBRERO_SOURCE_DIR "/tests/fixtures/scene-v2.toml").scene;
  EXPECT_EQ(scene.stepping, Stepping::individual);
  EXPECT_EQ(scene.softening_of(Component::halo), 2);
  EXPECT_EQ(scene.potentials.at(1).pattern_speed, 40);
  EXPECT_EQ(scene.galaxies.at(0).bulge.profile, BulgeProfile::king);
  EXPECT_EQ(scene.galaxies.at(0).halo.virial_mass, 1e10);
}

TEST(Version2, ItsSavedRunStillResumesTheSame) { expect_resumes_like_the_original("2", -20); }

// Under today's defaults its gas would have pressure, and its halos would feel friction.
TEST(Version2, ItsSavedRunKeepsTheDefaultsThatItHad) { expect_resumes_like_the_original("2-defaults", 20); }

TEST(Version2, ItsSceneFileKeepsItsDefaultsThroughSavingAgain) {
  const Scene scene = open_source(SOMBRERO_SOURCE_DIR "/tests/fixtures/scene-v2-defaults.toml").scene;
  EXPECT_EQ(scene.orbit.model, OrbitModel::point_masses);
  EXPECT_EQ(scene.gas.model, GasModel::off);
  EXPECT_EQ(scene.friction, false);
  EXPECT_EQ(scene.stepping, Stepping::fixed);
  EXPECT_TRUE(io::parse_scene(io::scene_to_toml(scene), "again") == scene);
}

TEST(Version3, ItsSavedRunStillResumesTheSame) { expect_resumes_like_the_original("3", 20); }

TEST_F(SavedRun, StoresEverySetting) {
  Scene scene = busy_scene();
  const std::string text = io::scene_to_complete_toml(scene);
  for (const Setting& setting : settings_of(scene))
    EXPECT_THAT(text, testing::HasSubstr(setting.key.substr(setting.key.rfind('.') + 1) + " = "));
  EXPECT_TRUE(io::parse_scene(text, "complete") == scene);
  // So the defaults of another version change nothing.
  const std::string as_version_1 = "format_version = 1" + text.substr(text.find('\n'));
  scene.stepping = Stepping::fixed;
  EXPECT_TRUE(io::parse_scene(as_version_1, "complete") == scene);
}

}  // namespace
}  // namespace sombrero::test
