// Individual steps on the GPU, beside those on the CPU.

#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

struct SteppedScene {
  const char* name;
  Scene (*make)();
};

Scene stepped_preset(const char* name, Method method, double softening, double dt) {
  Scene scene = preset(name, 1500);
  scene.method = method;
  scene.stepping = Stepping::individual;
  if (softening > 0) scene.softening = softening;
  scene.dt = dt * *scene.dt;
  return scene;
}

class BothDevicesWithGpu : public testing::TestWithParam<SteppedScene> {};
INSTANTIATE_TEST_SUITE_P(
    In, BothDevicesWithGpu,
    testing::Values(
        SteppedScene{"M104", [] { return stepped_preset("sombrero-3d", Method::blur, 0.01, 0.25); }},
        SteppedScene{"APlane", [] { return stepped_preset("sombrero-2d", Method::blur, 0.01, 0.25); }},
        SteppedScene{"TwoRigidHalos",
                     [] {
                       Scene scene = stepped_preset("antennae", Method::direct, 0, 2);
                       for (auto& galaxy : scene.galaxies) galaxy.halo.mode = HaloMode::rigid;
                       return scene;
                     }},
        SteppedScene{"TwoSoftenings",
                     [] {
                       Scene scene = stepped_preset("milky-way", Method::blur, 0.02, 0.5);
                       scene.galaxies[0].halo.mode = HaloMode::live;
                       scene.softenings[static_cast<std::size_t>(Component::halo)] = 1;
                       return scene;
                     }},
        SteppedScene{"ABarWithDrag",
                     [] {
                       Scene scene = stepped_preset("plummer", Method::direct, 0.01, 4);
                       scene.potentials = {{.kind = PotentialKind::bar, .mass = 1, .pattern_speed = 2}};
                       scene.drag = 0.5;
                       return scene;
                     }},
        SteppedScene{"AnExpandingBox",
                     [] {
                       Scene scene = preset("lcdm", 216);
                       scene.method = Method::direct;
                       scene.stepping = Stepping::individual;
                       scene.step_accuracy = 2e-5;
                       scene.dt = 2;
                       return scene;
                     }}),
    [](const auto& test) { return test.param.name; });

TEST_P(BothDevicesWithGpu, TakeTheSameStepsToTheSameEnd) {
  std::vector<Snapshot> ends;
  std::vector<Simulation::StepCounts> counts;
  Scene scene = GetParam().make();
  Particles start;
  for (const Device device : {Device::cpu, Device::gpu}) {
    scene.device = device;
    Simulation simulation = start_simulation(scene);
    start = simulation.snapshot().particles;
    for (int step = 0; step < 2; ++step) simulation.step();
    ends.push_back(simulation.snapshot());
    counts.push_back(simulation.step_counts());
  }
  EXPECT_EQ(counts[1].stepping, "individual");
  EXPECT_GE(counts[1].halvings, 3);
  EXPECT_NEAR(static_cast<double>(counts[1].particle_steps) / static_cast<double>(counts[0].particle_steps),
              1, 0.01);

  std::vector<double> errors;
  for (std::size_t i = 0; i < start.size(); ++i) {
    const Vec3& expected = ends[0].particles.velocity[i];
    errors.push_back(glm::distance(ends[1].particles.velocity[i], expected) /
                     glm::distance(start.velocity[i], expected));
  }
  std::ranges::sort(errors);
  const bool is_exact = scene.method == Method::direct;
  // The forces in a nearly uniform box mostly cancel, which magnifies their rounding errors.
  const double rounding = scene.periodic > 0 ? 3e-5 : 1e-5;
  EXPECT_LT(errors[errors.size() / 2], is_exact ? rounding : 0.005);
  EXPECT_LT(errors[errors.size() * 9 / 10], is_exact ? 1e-4 : 0.02);
  for (std::size_t h = 0; h < ends[0].halos.size(); ++h) {
    const Vec3& expected = ends[0].halos[h].velocity;
    EXPECT_LE(glm::distance(ends[1].halos[h].velocity, expected),
              (is_exact ? 1e-5 : 0.05) * glm::length(expected));
  }
}

/// A pair on an orbit of eccentricity 0.98, whose steps deepen by many levels within one dt.
TEST(ShortStepsWithGpu, DeepenAsFarAsAnEncounterNeedsAndResume) {
  Particles pair = on_x_axis({-0.5, 0.5}, {0.5, 0.5});
  pair.velocity = {{0, -0.07, 0}, {0, 0.07, 0}};
  Scene scene = scene_with(Method::direct, Device::gpu, 0);
  scene.stepping = Stepping::individual;
  scene.dt = 1;
  Simulation whole = simulate(scene, pair);
  const double energy = diagnose(whole).energy();
  whole.step();
  Simulation resumed(whole.scene(), whole.saved_state());
  for (Simulation* simulation : {&whole, &resumed}) simulation->step();
  EXPECT_GE(whole.step_counts().halvings, 16);
  EXPECT_NEAR(diagnose(whole).energy() / energy, 1, 1e-3);
  EXPECT_TRUE(are_identical(whole.snapshot().particles, resumed.snapshot().particles));
}

}  // namespace
}  // namespace sombrero::test
