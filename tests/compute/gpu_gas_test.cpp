// Gas on the GPU against gas on the CPU, and the state's way between them. tests/physics has the analytic
// tests, which run on both.

#include "engine/driver_cache.h"
#include "engine/gas_check.h"
#include "engine/timeline.h"
#include "sombrero/core/random.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/diagnostics.h"
#include "spy/playing_window.h"
#include "support/gas_problems.h"
#include "support/photographs.h"
#include "support/universes.h"

namespace sombrero::test {
namespace {

/// A small spiral that forms stars quickly.
Scene starburst(Device device, bool ages = false) {
  Scene scene = preset("spiral-gas", 1500);
  scene.method = Method::direct;
  scene.device = device;
  scene.gas.threshold = 1e-3;
  scene.gas.efficiency = 1;
  if (ages) assign(scene, "gas.ageing", "true");
  return scene;
}

Particles after_steps(Simulation& simulation, int steps) {
  for (int step = 0; step < steps; ++step) simulation.step();
  return simulation.snapshot().particles;
}

/// The rms difference of a column over its rms, in the rows where both have it.
double column_error(const Particles& found, const Particles& expected, std::string_view name) {
  const auto column = [&](const Particles& all) {
    return name == "mass" ? all.mass : all.optional_column(name);
  };
  glm::dvec2 sums(0);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double difference = column(found)[i] - column(expected)[i];
    if (!std::isnan(difference)) sums += glm::dvec2(square(difference), square(column(expected)[i]));
  }
  return std::sqrt(sums.x / sums.y);
}

double velocity_error(const Particles& found, const Particles& expected) {
  return relative_rms_error(found.velocity, expected.velocity, std::vector(found.size(), Vec3(0)));
}

void expect_same_galaxy(const Particles& found, const Particles& expected, double tolerance) {
  EXPECT_EQ(found.component, expected.component);
  EXPECT_LE(velocity_error(found, expected), tolerance);
  for (const char* name : {"mass", "u", "density", "birth_time", "metallicity", "initial_mass"})
    EXPECT_LE(column_error(found, expected, name), tolerance) << name;
}

TEST(GasWithGpu, TheCheckOfANewDriverPasses) {
  for (const int dimensions : {2, 3}) {
    for (const double box : {0.0, 1.0})
      EXPECT_LT(gas_disagreement({.dimensions = dimensions, .periodic = box}), 1e-3)
          << dimensions << "D, " << box;
  }
}

TEST(GasWithGpu, AutoRemembersTheCheckAndAvoidsADriverThatFailedIt) {
  Scene scene{.gas = {.model = GasModel::adiabatic}};
  EXPECT_EQ(after_gas_check(scene, {Device::gpu}).device, Device::gpu);
  EXPECT_EQ(read_driver_cache("gas_3d_open"), "right");
  write_driver_cache("gas_3d_open", "wrong");
  const DeviceChoice refused = after_gas_check(scene, {Device::gpu});
  EXPECT_EQ(refused.device, Device::cpu);
  EXPECT_THAT(refused.note, testing::ContainsRegex("the gas of .* disagrees"));
  scene.device = Device::gpu;
  EXPECT_EQ(after_gas_check(scene, {Device::gpu}).device, Device::gpu);
  write_driver_cache("gas_3d_open", "right");
}

TEST(GasWithGpu, EvrardsCollapseAgreesWithTheCpu) {
  std::vector<Diagnostics> ends;
  std::vector<double> steps;
  for (const Device device : {Device::cpu, Device::gpu}) {
    problems::GasProblem sphere = problems::collapse(12);
    sphere.scene.method = Method::direct;
    sphere.scene.device = device;
    sphere.scene.softening = 0.04;
    Simulation run = sphere.start();
    run.run_until(1.1);
    ends.push_back(diagnose(run));
    steps.push_back(static_cast<double>(run.step_counts().particle_steps));
    const Energies summed = measure_energies(run);
    EXPECT_NEAR(summed.thermal / ends.back().thermal, 1, 1e-5);
  }
  EXPECT_NEAR(ends[1].thermal / ends[0].thermal, 1, 1e-3);
  EXPECT_NEAR(ends[1].kinetic / ends[0].kinetic, 1, 1e-3);
  EXPECT_NEAR(ends[1].potential / ends[0].potential, 1, 1e-3);
  EXPECT_NEAR(steps[1] / steps[0], 1, 0.01);
}

TEST(GasWithGpu, FixedStepsAgreeWithTheCpu) {
  std::vector<Particles> ends;
  for (const Device device : {Device::cpu, Device::gpu}) {
    problems::GasProblem tube = problems::shock_tube(24, 2);
    std::tie(tube.scene.device, tube.scene.stepping, tube.scene.dt) =
        std::tuple(device, Stepping::fixed, 0.005);
    Simulation run = tube.start();
    ends.push_back(after_steps(run, 5));
    EXPECT_THAT(run.warnings(), testing::Not(testing::Contains(testing::HasSubstr("sound"))));
    tube.scene.dt = 0.5;
    EXPECT_THAT(tube.start().warnings(), testing::Contains(testing::HasSubstr("too long for sound")));
  }
  EXPECT_LT(velocity_error(ends[1], ends[0]), 1e-3);
  EXPECT_LT(column_error(ends[1], ends[0], "u"), 1e-4);
}

// The whole clump lies within the lone particle's support, which is too much for one work group's walk.
TEST(GasWithGpu, ALoneParticleBesideMuchGasAgreesWithTheCpu) {
  std::vector<Particles> ends;
  for (const Device device : {Device::cpu, Device::gpu}) {
    problems::GasProblem box = problems::unit_box(2);
    std::tie(box.scene.device, box.scene.stepping, box.scene.dt) = std::tuple(device, Stepping::fixed, 1e-4);
    for (const Vec3& x : problems::lattice(150, 2))
      box.add(1, {0.5 + 0.002 * x.x, 0.5 + 0.002 * x.y, 0}, Vec3(0), 1e-6);
    box.add(1, {0.8, 0.5, 0}, Vec3(0), 1);
    Simulation run = box.start();
    ends.push_back(after_steps(run, 1));
  }
  EXPECT_GT(ends[0].optional_column("smoothing_length").back(), 0.31);
  EXPECT_NEAR(ends[1].velocity.back().x / ends[0].velocity.back().x, 1, 1e-3);
  for (const char* name : {"density", "smoothing_length", "u"})
    EXPECT_NEAR(ends[1].optional_column(name).back() / ends[0].optional_column(name).back(), 1, 1e-3) << name;
}

TEST(GasWithGpu, ASpiralFormsTheSameStarsAndResumesOnEitherDevice) {
  Simulation on_cpu(starburst(Device::cpu, true), generate(starburst(Device::cpu)));
  Simulation on_gpu(starburst(Device::gpu, true), generate(starburst(Device::cpu)));
  const Particles middle = after_steps(on_cpu, 4);
  expect_same_galaxy(after_steps(on_gpu, 4), middle, 1e-3);
  EXPECT_GT(std::ranges::count(middle.component, Component::star), 10);
  EXPECT_EQ(on_gpu.present_columns()->component, middle.component);

  Timeline timeline(1 << 26);
  timeline.keep(on_gpu, {});
  const Snapshot saved = on_gpu.saved_state();
  EXPECT_TRUE(saved.solver->describes(saved));
  Simulation to_cpu(on_cpu.scene(), saved), to_gpu(on_gpu.scene(), on_cpu.saved_state());
  Simulation rewound(on_gpu.scene(), timeline.recall(0).first);
  // The first stars explode in these steps.
  const Particles expected = after_steps(on_cpu, 4), continued = after_steps(on_gpu, 4);
  expect_same_galaxy(continued, expected, 3e-3);
  expect_same_galaxy(after_steps(to_cpu, 4), expected, 3e-3);
  expect_same_galaxy(after_steps(to_gpu, 4), expected, 3e-3);
  expect_same_galaxy(after_steps(rewound, 4), continued, 1e-4);

  on_gpu.recover_on_cpu();
  EXPECT_EQ(on_gpu.device(), Device::cpu);
  expect_same_galaxy(on_gpu.snapshot().particles, continued, 0);
}

TEST(GasWithGpu, GasIsAddedToARunWhoseStarsHaveFormed) {
  const Scene scene = starburst(Device::gpu);
  Simulation run(scene, generate(scene));
  const Particles before = after_steps(run, 2);
  Particles more;
  for (Random random(1); more.size() < 50;)
    more.add(1e6, 3 * random.uniform() * random.direction(3), Vec3(0), Component::gas);
  run.add(more);
  const Particles after = run.snapshot().particles;
  EXPECT_TRUE(std::equal(before.component.begin(), before.component.end(), after.component.begin()));
  EXPECT_GT(after_steps(run, 1).optional_column("density").back(), 0);
}

TEST(GasWithGpu, ASceneWithNoGasRunsAndIsWarnedOf) {
  Scene scene = scene_with(Method::direct, Device::gpu, 0.1);
  scene.gas.model = GasModel::adiabatic;
  Simulation run = simulate(scene, plummer_ball(50));
  EXPECT_EQ(after_steps(run, 1).size(), 50);
  EXPECT_THAT(run.warnings(), testing::Contains(testing::HasSubstr("gas.model does nothing")));
}

TEST(GasWithGpu, ThePictureFromTheDevicesFieldsMatchesTheHosts) {
  const Scene scene = starburst(Device::gpu);
  const Snapshot start = generate(scene);
  const render::Stage stage = render::stage_for(scene, start.particles);
  Simulation on_gpu(scene, start);
  studio::Observer live(stage);
  live.refresh(on_gpu, scene.view, 1);
  after_steps(on_gpu, 6);
  Simulation on_cpu(starburst(Device::cpu), on_gpu.saved_state());
  // This one also surveys the dust before any star has formed.
  studio::Observer host(stage);
  Simulation first(starburst(Device::cpu), start);
  host.refresh(first, scene.view, 1);
  host.notice_change(false);
  live.notice_change(false);

  render::Renderer renderer;
  for (const auto& [colouring, style] : {std::pair(Colouring::population, PictureStyle::photograph),
                                         {Colouring::population, PictureStyle::points},
                                         {Colouring::galaxy, PictureStyle::photograph},
                                         {Colouring::temperature, PictureStyle::photograph},
                                         {Colouring::age, PictureStyle::photograph}}) {
    View view = scene.view;
    std::tie(view.colour, view.style) = std::tie(colouring, style);
    const auto picture = [&](studio::Observer& observer, Simulation& run) {
      observer.refresh(run, view, 1);
      EXPECT_EQ(observer.subject(run).portrait != nullptr, run.device() == Device::gpu);
      return renderer.photograph(observer.subject(run), view, 160, 160);
    };
    const Image expected = picture(host, on_cpu), found = picture(live, on_gpu);
    glm::dvec2 sums(0);
    for (std::size_t i = 0; i < found.rgb.size(); ++i)
      sums += glm::dvec2(std::abs(found.rgb[i] - expected.rgb[i]), expected.rgb[i]);
    // The sizes of single stars follow the number of particles shown, which the host knows from the start.
    EXPECT_LT(sums.x, (colouring == Colouring::temperature ? 0.02 : 0.01) * sums.y)
        << static_cast<int>(colouring) << " " << static_cast<int>(style);
  }
}

TEST(GasWithGpu, APlayingFrameReadsLittleAndNeitherFinishesNorAllocates) {
  Scene scene = starburst(Device::gpu, true);
  scene.particles = 6000;  // whose gas alone takes 146 KB
  scene.method = Method::central;
  const gl_spy::Counts frame = gl_spy::worst_frame_of(scene, 20);
  EXPECT_LT(frame.bytes_read, 100'000U);
  EXPECT_EQ(frame.finishes + frame.allocations, 0U);
}

}  // namespace
}  // namespace sombrero::test
