// Work that the GPU does to avoid reading its arrays back must give the same answers as the CPU.

#include "analysis/self_checks.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "spy/playing_window.h"
#include "studio/card_targets.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Scene on_gpu(const std::string& name, std::int64_t particles, Method method) {
  Scene scene = preset(name, particles);
  scene.method = method;
  scene.device = Device::gpu;
  return scene;
}

TEST(TrafficWithGpu, APlayingFrameReadsLittleAndNeitherFinishesNorAllocates) {
  const gl_spy::Counts frame = gl_spy::worst_frame_of(on_gpu("sombrero-3d", 40'000, Method::central), 20);
  EXPECT_THAT(frame.bytes_read, testing::AllOf(testing::Gt(0U), testing::Lt(100'000U)));
  EXPECT_EQ(frame.finishes, 0U);
  EXPECT_EQ(frame.allocations, 0U);
}

TEST(TrafficWithGpu, ASteadyStepAllocatesNothing) {
  for (const Method method : {Method::direct, Method::blur, Method::blur_classic, Method::central}) {
    const Scene scene = on_gpu("sombrero-2d", 3000, method);
    Simulation simulation(scene, generate(scene));
    simulation.set_rescue_share(0);
    for (int step = 0; step < 8; ++step) {
      if (step == 5) gl_spy::take_counts();
      simulation.step();
    }
    const gl_spy::Counts used = gl_spy::take_counts();
    EXPECT_GT(used.dispatches, 0U);
    EXPECT_EQ(used.allocations + used.finishes, 0U) << name_of(method);
  }
}

TEST(TrafficWithGpu, HostsFrictionAndTheWorkMeterNeitherWaitNorAllocate) {
  const std::string host =
      "[[galaxy]]\nblack_hole.mass = 1\nhalo = {mode = 'rigid', mass = 5e11, radius = 12}\n";
  const std::string pair = "orbit = {pericentre = 30, eccentricity = 0}\n" + host;
  const std::string live = "[[galaxy]]\nbulge = {mass = 3e10, profile = 'plummer', radius = 2}\n";
  const std::string bar =
      "[[potential]]\nkind = 'bar'\nmass = 1e10\nradius = 1\nlength = 8\npattern_speed = 40\n";
  for (const std::string& text : {pair + host, pair + live, "drag = 1e-3\n" + live, live + bar}) {
    Simulation simulation = start_simulation(io::parse_scene(
        "particles = 2000\nmethod = 'central'\ndevice = 'gpu'\ndt = 1\nstepping = 'fixed'\n" + text, ""));
    simulation.set_rescue_share(0);
    for (int step = 0; step < 10; ++step) {
      if (step == 5) gl_spy::take_counts();
      simulation.step();
    }
    const gl_spy::Counts used = gl_spy::take_counts();
    EXPECT_EQ(used.stalls + used.finishes, 0U) << text;
    EXPECT_EQ(used.allocations, 0U) << text;
    EXPECT_LT(used.bytes_read, 5 * 10'000U) << text;
    EXPECT_NE(simulation.work(), 0) << text;
  }
}

TEST(TrafficWithGpu, EnergiesSummedOnTheDeviceMatchDiagnose) {
  for (const Method method : {Method::direct, Method::central}) {
    for (const double power : {2.0, 1.0}) {
      Scene scene = on_gpu("antennae", 1500, method);
      const Snapshot start = generate(scene);
      scene.power = power;
      scene.field = {30, -20, 10};
      Simulation simulation(scene, start);
      const Energies summed = measure_energies(simulation);
      const Diagnostics whole = diagnose(simulation);
      EXPECT_NEAR(summed.kinetic / whole.kinetic, 1, 1e-5);
      EXPECT_NEAR(summed.potential / whole.potential, 1, 1e-5) << name_of(method) << " " << power;
    }
  }
}

TEST(TrafficWithGpu, TheChecksSendTheirSamplesInSmallPartsAndFindWhatTheCpuDoes) {
  Scene scene = on_gpu("sombrero-3d", 6000, Method::blur);
  scene.close_pairs = false;
  scene.refinement = 0;
  scene.grid = 8;
  Snapshot start = generate(scene);
  for (std::size_t i = 0; i < start.particles.size(); i += 2) start.particles.mass[i] = 0;
  Simulation on_device(scene, start);
  scene.device = Device::cpu;
  Simulation on_host(scene, start);
  Progress progress;
  EXPECT_NEAR(
      ForceCheck().error(on_device, progress).value_or(0) / ForceCheck().error(on_host, progress).value_or(0),
      1, 0.05);
  EXPECT_NEAR(massless_energy(on_device).value().conserved / massless_energy(on_host).value().conserved, 1,
              1e-3);

  SelfChecks checks;
  checks.defer_samples(true);
  checks.take_baseline(on_device, progress);
  on_device.step();
  gl_spy::take_counts();
  checks.check_forces(on_device, progress);
  checks.check_energy(on_device, false, progress);
  EXPECT_EQ(checks.force_warning(), std::nullopt);
  for (int frame = 0; frame < 20; ++frame) {
    checks.collect(on_device, true, progress);
    EXPECT_LT(gl_spy::take_counts().bytes_read, 14'000U);
  }
  EXPECT_THAT(checks.force_warning(), testing::Optional(testing::HasSubstr("off the exact sum")));
}

TEST(TrafficWithGpu, ANudgeIsTheSameOnBothDevices) {
  std::vector<Snapshot> results;
  for (const Device device : {Device::cpu, Device::gpu}) {
    Simulation simulation = simulate(scene_with(Method::direct, device, 0.1), plummer_ball(300));
    simulation.nudge({{0.2, 0, 0}, 0.5, 0.1, 7, {0, 3, 0}, 0.5});
    results.push_back(simulation.snapshot());
  }
  EXPECT_GT(results[0].particles.velocity[7].y, 0.5);
  for (std::size_t i = 0; i < 300; ++i)
    ASSERT_LT(glm::distance(results[0].particles.velocity[i], results[1].particles.velocity[i]), 1e-5) << i;
}

TEST(TrafficWithGpu, ASampledRotationCurveMatchesTheFullOne) {
  const Scene scene = on_gpu("sombrero-3d", 40'000, Method::central);
  Simulation simulation(scene, generate(scene));
  analysis::Observation whole(simulation);
  studio::GalaxySample sample(simulation, 0);
  sample.start(simulation);
  int pieces = 1;
  while (!sample.advance()) ++pieces;
  EXPECT_GT(pieces, 5);
  analysis::Observation sampled(simulation.scene(), sample.finish());
  const std::vector<double> radius = {analysis::radii_of(whole, {}).at(12)};
  const auto expected = whole.galaxy(0).rotation_curves(radius),
             found = sampled.galaxy(0).rotation_curves(radius);
  for (const Component part : {Component::bulge, Component::disc, Component::halo})
    EXPECT_NEAR(found.at(part).at(0) / expected.at(part).at(0), 1, 0.05);
}

TEST(TrafficWithGpu, SplatAndPointDrawingAgree) {
  const Scene scene = on_gpu("sombrero-3d", 20'000, Method::central);
  Progress progress;
  studio::Session session({"scene", scene}, progress);
  std::vector<Image> pictures;
  for (const Colouring colouring : {Colouring::population, Colouring::speed, Colouring::density}) {
    View view = scene.view;
    view.colour = colouring;
    session.set_controls({.view = view});
    session.observe(false, progress);
    using Accumulation = render::Accumulation;
    const auto picture = [&](Accumulation adding) {
      render::Renderer renderer(adding);
      renderer.photograph(session.report().subject, view, 320, 180);  // the second must not add to the first
      return renderer.photograph(session.report().subject, view, 320, 180);
    };
    const Image points = picture(Accumulation::points);
    const Image splat = picture(Accumulation::splat);
    double difference = 0;
    for (std::size_t i = 0; i < points.rgb.size(); ++i) difference += std::abs(points.rgb[i] - splat.rgb[i]);
    EXPECT_LT(difference / static_cast<double>(points.rgb.size()), 0.3);
    for (const Image& other : pictures) EXPECT_NE(other.rgb, points.rgb);
    pictures.push_back(points);
  }
}

TEST(CardCasesWithGpu, EachGivesAFigureOrSaysWhyNot) {
  for (const studio::CardCase& wanted : studio::card_cases()) {
    const studio::CardResult result = studio::measure_card_case(wanted, 200);
    EXPECT_NE(result.remark, "") << wanted.name;
    EXPECT_EQ(result.figure > 0, result.particles > 0) << wanted.name;
    EXPECT_TRUE(result.particles == 200 || wanted.particles > 10'000'000 ||
                result.remark.find("cannot run") != std::string::npos)
        << wanted.name << ": " << result.remark;
  }
}

// llvmpipe's storage blocks, like Intel's, hold at most 8.4 million records.
TEST(TrafficWithGpu, TenMillionParticlesStepUnderBlur) {
  constexpr std::size_t kCount = 10'000'000;
  const Scene scene = scene_with(Method::blur, Device::gpu, 0.2, 2);
  const Particles particles = flat_disc(kCount);
  Simulation simulation = simulate(scene, particles);
  const std::vector<glm::dvec4> forces = simulation.forces();
  simulation.step();
  const Snapshot moved = simulation.snapshot();
  for (const std::size_t i : {std::size_t{0}, kCount - 1'000'000, kCount - 1}) {
    const Vec3 exact(exact_force(scene, particles, i));
    EXPECT_LT(glm::distance(Vec3(forces[i]), exact), 0.02 * glm::length(exact)) << i;
    EXPECT_LT(glm::distance(moved.particles.velocity[i] / *scene.dt, exact), 0.02 * glm::length(exact)) << i;
  }
}

}  // namespace
}  // namespace sombrero::test
