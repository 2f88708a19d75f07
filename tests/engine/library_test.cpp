// What programs that link the library rely on, beyond what the commands use.

#include "sombrero/engine/loading.h"
#include "sombrero/io/png.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// A circular binary with a period of 2 pi.
Scene circular_pair(Device device) {
  Scene scene = scene_with(Method::direct, device, 0);
  scene.dt = 0.01;
  scene.bodies = {{4, {1, 0, 0}, {0, 1, 0}}, {4, {-1, 0, 0}, {0, -1, 0}}};
  return scene;
}

using RunUntil = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(RunUntil);

TEST_P(RunUntil, LandsOnTheTimeAndCallsBackAfterEachStep) {
  Simulation simulation = start_simulation(circular_pair(GetParam()));
  int calls = 0;
  for (int twice = 0; twice < 2; ++twice) simulation.run_until(kPi / 2, [&] { ++calls; });
  EXPECT_EQ(calls, 158);
  EXPECT_EQ(simulation.time(), kPi / 2);
  EXPECT_LT(glm::distance(simulation.snapshot().particles.position[0], Vec3(0, 1, 0)), 1e-4);
  EXPECT_THAT([&] { simulation.run_until(1); }, throws_input_error("before the scene's time"));
  EXPECT_THAT([&] { simulation.run_until(NAN); }, throws_input_error("nan"));
}

TEST(Library, RunUntilFollowsAStepThatChangesDuringTheRun) {
  Simulation simulation = start_simulation(circular_pair(Device::cpu));
  Scene coarse = simulation.scene();
  coarse.dt = 0.1;
  simulation.run_until(1, [&] { simulation.reconfigure(coarse); });
  EXPECT_EQ(simulation.steps(), 11);
  EXPECT_EQ(simulation.time(), 1);
}

TEST(Library, InvalidParticlesAndImagesAreRefusedWithTheCause) {
  const auto refuses = [](const std::function<void(Particles&)>& spoil, const std::string& words) {
    Particles particles = plummer_ball(5);
    spoil(particles);
    EXPECT_THAT([&] { simulate(scene_with(Method::tree, Device::cpu, 0.1), particles); },
                throws_input_error(words));
  };
  refuses([](Particles& particles) { particles.velocity.clear(); }, "another column has 0");
  refuses([](Particles& particles) { particles.mass[3] = -1; }, "row 3");
  refuses([](Particles& particles) { particles.position[1].z = NAN; }, "position");
  refuses([](Particles& particles) { particles = {}; }, "no particles");

  const Scratch scratch;
  EXPECT_THAT(
      [&] {
        io::save_png(scratch.path("a.png"), {2, 2, {0, 0, 0}});
      },
      throws_input_error("three bytes a pixel"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path("")));
}

}  // namespace
}  // namespace sombrero::test
