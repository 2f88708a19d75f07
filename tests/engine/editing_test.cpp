#include "engine/particle_edits.h"
#include "engine/simulation_access.h"
#include "scene/solver_state.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using EditInPlace = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(EditInPlace);

TEST_P(EditInPlace, GoesOnAsANewSimulationOfTheEditedParticlesWould) {
  for (const Stepping stepping : {Stepping::fixed, Stepping::individual}) {
    Scene scene = scene_with(Method::direct, GetParam(), 0.05);
    scene.stepping = stepping;
    scene.dt = 0.05;
    Simulation edited = simulate(scene, plummer_ball(300, 5));
    edited.step();
    Snapshot state = edited.snapshot();
    Particles& wanted = state.particles;
    wanted.position[7] = Vec3(0.1, 0.2, 0.3);
    wanted.velocity[9].y += 1;
    ASSERT_TRUE(edited.edit({.position = wanted.position, .velocity = wanted.velocity}));
    EXPECT_EQ(edited.snapshot().particles.position[8], wanted.position[8]);
    wanted.mass[11] *= 3;
    if (GetParam() == Device::cpu) {
      ASSERT_TRUE(edited.edit({.mass = wanted.mass}));
    } else {
      wanted.mass[11] = edited.state().columns->mass[11];
    }
    Simulation fresh(scene, state);
    EXPECT_NEAR(diagnose(edited).energy(), diagnose(fresh).energy(), 1e-6);
    edited.step();
    fresh.step();
    const Particles found = edited.snapshot().particles, expected = fresh.snapshot().particles;
    for (std::size_t i = 0; i < found.size(); ++i)
      EXPECT_LT(glm::distance(found.velocity[i], expected.velocity[i]), 1e-5);
  }
}

TEST(EditInPlaceOnCpu, KeepsTheForcesForNewVelocitiesAndRefusesWhatNeedsANewFrame) {
  Simulation ball = simulate(scene_with(Method::tree, Device::cpu, 0.05), plummer_ball(300, 5));
  const Array positions = ball.state().positions();
  Particles wanted = ball.snapshot().particles;
  wanted.velocity[0].x = 2;
  ASSERT_TRUE(ball.edit({.velocity = wanted.velocity}));
  EXPECT_EQ(ball.state().positions(), positions);

  const Array velocities = ball.state().velocities();
  wanted.velocity[1].x = NAN;
  for (Vec3& x : wanted.position) x *= 1e-6;
  for (double& mass : wanted.mass) mass *= 2;
  EXPECT_FALSE(ball.edit({.velocity = wanted.velocity}));
  EXPECT_FALSE(ball.edit({.position = wanted.position}));
  EXPECT_FALSE(ball.edit({.mass = wanted.mass}));
  EXPECT_EQ(ball.state().positions(), positions);
  EXPECT_EQ(ball.state().velocities(), velocities);
}

TEST(PackedMotion, RebuildsTheSavedArraysExactlyUntilTheParticlesAreEdited) {
  const Scratch scratch;
  for (const Stepping stepping : {Stepping::fixed, Stepping::individual}) {
    // Far from the origin, the scene's coordinates have lost digits that the solver's keep.
    for (const double shift : {0.0, 1e10}) {
      Scene scene = scene_with(Method::tree, Device::cpu, 0.5);
      scene.stepping = stepping;
      scene.dt = 0.01;
      Particles particles;
      append(particles, plummer_ball(shift == 0 ? 33'000 : 500, 5), Vec3(shift, 0, 0));
      for (std::size_t i = 0; i < particles.size(); i += 3) particles.component[i] = Component::halo;
      Simulation run = simulate(scene, particles);
      run.step();
      save_run(scratch.path("run.hdf5"), run, {});
      const std::shared_ptr<Snapshot> read = open_source(scratch.path("run.hdf5")).particles;
      EXPECT_FALSE(read->solver->store.has(kPositions));
      ASSERT_TRUE(read->solver->describes(*read));
      const Store whole = read->solver->whole_store(*read);
      for (const Store::Entry& entry : run.state().entries())
        EXPECT_TRUE(
            std::ranges::equal(whole.entry(*entry.layout).array->host_bytes(), entry.array->host_bytes()));
      std::swap(read->particles.velocity[4], read->particles.velocity[5]);
      EXPECT_FALSE(read->solver->describes(*read));
    }
  }
}

}  // namespace
}  // namespace sombrero::test
