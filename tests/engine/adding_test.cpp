// Adding particles to a run that has started.

#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using Adding = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(Adding);

Simulation running_plummer_sphere(Method method, Device device) {
  Scene scene = scene_with(method, device, 0.05);
  scene.dt = 0.01;
  scene.grid = 16;
  Simulation simulation = simulate(scene, plummer_ball(500, 8));
  simulation.run_until(0.03);
  return simulation;
}

TEST_P(Adding, LeavesTheOthersUnchangedAndAttractsThemAtAnyMass) {
  for (const Method method : {Method::direct, Method::blur}) {
    for (const double mass : {0.0, 0.01, 1.0, 1e6}) {
      SCOPED_TRACE(fmt::format("{}, mass {}", name_of(method), mass));
      Simulation simulation = running_plummer_sphere(method, GetParam());
      const Snapshot before = simulation.snapshot();
      Particles more;
      more.add(mass, {40, 0, 0}, {-1, 2, 0}, Component::black_hole);
      simulation.add(more);

      const Particles all = simulation.snapshot().particles;
      ASSERT_EQ(all.size(), 501);
      EXPECT_TRUE(
          std::equal(all.position.begin(), all.position.end() - 1, before.particles.position.begin()));
      EXPECT_TRUE(
          std::equal(all.velocity.begin(), all.velocity.end() - 1, before.particles.velocity.begin()));
      EXPECT_LT(glm::distance(all.velocity[500], more.velocity[0]), 1e-6);
      EXPECT_EQ(all.id[500], 500);
      EXPECT_EQ(all.galaxy[500], 1);
      EXPECT_EQ(simulation.time(), before.time);
      EXPECT_EQ(simulation.steps(), 3);

      const std::vector<glm::dvec4> forces = simulation.forces();
      for (const std::size_t i : {0, 250, 500}) {
        const Vec3 exact = exact_force(simulation.scene(), all, i);
        EXPECT_LT(glm::distance(Vec3(forces[i]), exact),
                  (method == Method::direct ? 1e-4 : 0.05) * glm::length(exact));
      }
    }
  }
}

TEST_P(Adding, KeepsTheRigidHalosCurrentState) {
  Scene scene = preset("milky-way", 400);
  scene.method = Method::direct;
  scene.device = GetParam();
  Simulation simulation = start_simulation(scene);
  simulation.step();
  const std::vector<RigidHalo> before = simulation.snapshot().halos;
  simulation.add(on_x_axis({10}, {1e13}));
  const std::vector<RigidHalo> after = simulation.snapshot().halos;
  ASSERT_EQ(after.size(), 1);
  EXPECT_EQ(after[0].position, before[0].position);
  EXPECT_EQ(after[0].velocity, before[0].velocity);
}

TEST(AddingToARun, InvalidParticlesChangeNothing) {
  Simulation simulation = running_plummer_sphere(Method::tree, Device::cpu);
  const std::vector<glm::dvec4> before = simulation.forces();
  EXPECT_THAT([&] { simulation.add(on_x_axis({1}, {-1})); }, throws_input_error("mass"));
  EXPECT_TRUE(simulation.forces() == before);
}

TEST(AddingToARun, ItStillResumesExactly) {
  for (const Method method : {Method::direct, Method::tree, Method::blur}) {
    Simulation simulation = running_plummer_sphere(method, Device::cpu);
    simulation.add(on_x_axis({20}, {30}));
    simulation.step();
    const Scratch scratch;
    save_run(scratch.path("run.hdf5"), simulation, {});
    Simulation resumed = start_simulation(open_source(scratch.path("run.hdf5")));
    for (Simulation* each : {&simulation, &resumed}) each->run_until(0.1);
    EXPECT_TRUE(resumed.snapshot().particles.position == simulation.snapshot().particles.position)
        << name_of(method);
  }
}

}  // namespace
}  // namespace sombrero::test
