// What the host asks of the GPU in a step that has short substeps.

#include "compute/gl/timing.h"
#include "spy/gl_spy.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

TEST(TrafficWithGpu, ShortSubstepsNeitherStallNorAllocateNorVisitEveryParticle) {
  Particles particles = plummer_ball(1500, 6);
  for (const double side : {1, -1}) particles.add(0.05, {0.005 * side, 0, 0}, {0, 1.5 * side, 0});
  for (const Method method : {Method::direct, Method::blur}) {
    Scene scene = scene_with(method, Device::gpu, 0.002);
    scene.stepping = Stepping::individual;
    scene.step_accuracy = 0.01;
    scene.dt = 0.005;
    Simulation simulation = simulate(scene, particles);
    simulation.set_rescue_share(0);
    for (int step = 0; step < 5; ++step) simulation.step();
    gl_spy::take_counts();
    simulation.step();
    const gl_spy::Counts used = gl_spy::take_counts();
    EXPECT_EQ(used.allocations + used.finishes + used.stalls, 0U) << name_of(method);
    EXPECT_LT(used.bytes_read, 2000U);

    // A binary on steps four times as short adds substeps, but no pass over all the particles.
    const auto passes_with = [&](double accuracy) {
      scene.step_accuracy = accuracy;
      simulation.reconfigure(scene);
      simulation.step();
      const gl::PassProfile profile;
      simulation.step();
      return std::pair(static_cast<double>(profile.visits()), simulation.step_counts().halvings);
    };
    const auto [few, shallow] = passes_with(0.16);
    const auto [many, deep] = passes_with(0.01);
    EXPECT_GE(deep, shallow + 2);
    EXPECT_LT(many, 1.1 * few) << name_of(method);
  }
}

}  // namespace
}  // namespace sombrero::test
