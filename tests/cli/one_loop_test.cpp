// The library, the command line and the window step through one loop, so they must agree.

#include "engine/series.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/run.h"
#include "studio/session.h"
#include "support/commands.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

class OneRunLoop : public Commands {
 protected:
  [[nodiscard]] Snapshot saved(const std::string& name) const {
    return *open_source(scratch.path(name)).particles;
  }
  static void expect_same_state(const Snapshot& found, const Snapshot& expected) {
    EXPECT_EQ(found.time, expected.time);
    EXPECT_TRUE(found.particles.position == expected.particles.position);
    EXPECT_TRUE(found.particles.velocity == expected.particles.velocity);
  }
  static void ignore(std::string_view /*kind*/, std::string_view /*message*/) {}

  Progress& progress = Progress::unwatched();
};

TEST_F(OneRunLoop, EveryFrontEndReachesTheSameStateBitForBit) {
  Simulation ball = start_simulation(preset("plummer", 200));
  save_run(scratch.path("ball.csv"), ball, View());
  for (const auto& [key, value] : {std::pair("method", "tree"),
                                   {"method", "blur"},
                                   {"stepping", "individual"},
                                   {"integrator", "hermite"}}) {
    SCOPED_TRACE(value);
    Source source = open_source(scratch.path("ball.csv"));
    assign(source.scene, key, value);
    source.scene.device = Device::cpu;
    source.scene.dt = 0.015625;

    Simulation library = start_simulation(source);
    library.run_until(0.0625);
    const Snapshot expected = library.snapshot();
    expect_same_state(run_scene(source, {.steps = 4, .on_message = ignore}).snapshot(), expected);

    std::ignore = report(
        fmt::format("run @ball.csv --device cpu --dt 0.015625 --set {}={} --until 0.0625 --output @end.hdf5",
                    key, value));
    expect_same_state(saved("end.hdf5"), expected);

    studio::Session session(source, progress);
    session.step(progress);
    session.observe(false, progress);
    session.advance(0.046875, progress);
    expect_same_state(session.simulation().snapshot(), expected);
  }
}

TEST_F(OneRunLoop, EveryFrontEndStopsADivergedRunAtTheSameState) {
  // Six points that collide at once are too many to regularise.
  Source source = open_source(
      scratch.write("fall.csv", "mass,x,y,z\n1,1,0,0\n1,-1,0,0\n1,0,1,0\n1,0,-1,0\n1,0,0,1\n1,0,0,-1\n"));
  source.scene.integrator = Integrator::hermite;
  source.scene.softening = 0;
  source.scene.dt = 0.25;

  Simulation library = start_simulation(source);
  EXPECT_THROW(library.run_until(8), Diverged);
  const Snapshot expected = library.snapshot();
  ASSERT_GT(expected.time, 0);

  EXPECT_THAT(
      [&] { run_scene(source, {.until = 8, .outputs = {scratch.path("a.hdf5")}, .on_message = ignore}); },
      testing::ThrowsMessage<Failure>(HasSubstr("The last good state is in")));
  expect_same_state(saved("a.hdf5"), expected);

  EXPECT_EQ(
      run("run @fall.csv --integrator hermite --softening 0 --dt 0.25 --until 8 --output @b.hdf5").status, 1);
  expect_same_state(saved("b.hdf5"), expected);

  studio::Session session(source, progress);
  EXPECT_THROW(session.advance(8, progress), Diverged);
  expect_same_state(session.simulation().snapshot(), expected);
}

TEST_F(OneRunLoop, EveryFrontEndRefusesAStepThatWouldNeverEnd) {
  Source source = open_source(pair);
  source.scene.integrator = Integrator::hermite;
  source.scene.dt = 1e15;
  const auto refuses = throws_input_error("would be taken in over");
  EXPECT_THAT([&] { start_simulation(source).run_until(1e15); }, refuses);
  EXPECT_THAT([&] { studio::Session(source, progress).step(progress); }, refuses);
  EXPECT_THAT(run("run @pair.csv --integrator hermite --dt 1e15 --steps 1").err,
              HasSubstr("would be taken in over"));
}

TEST_F(OneRunLoop, TheLibraryWritesTheCommandLinesFilesAndWarnings) {
  std::ignore = report(
      "run @pair.csv --integrator euler --dt 0.125 --steps 4 --log @a.csv --snapshots @a/s.hdf5 "
      "--snapshot-every 2");
  Source source = open_source(pair);
  source.scene.integrator = Integrator::euler;
  source.scene.dt = 0.125;
  std::string said;
  RunSettings settings{
      .steps = 4,
      .outputs = {.log = scratch.path("b.csv"), .snapshots = scratch.path("b/s.hdf5"), .snapshot_every = 2},
      .on_message = [&](std::string_view /*kind*/, std::string_view message) { said += message; }};
  settings.after_step = [&](Simulation& /*simulation*/) {
    EXPECT_THAT(run("convert @pair.csv @b/s_009.hdf5").err, HasSubstr("in use by another run"));
  };
  run_scene(source, settings);
  EXPECT_THAT(said, HasSubstr("energy has drifted"));
  EXPECT_EQ(text_of("b.csv"), text_of("a.csv"));
  EXPECT_TRUE(text_of("b/s_002.hdf5") == text_of("a/s_002.hdf5"));

  settings.outputs.snapshot_every = 0;
  EXPECT_THAT([&] { run_scene(source, settings); }, throws_input_error("snapshot_every must be above 0"));
  EXPECT_THAT([&] { run_scene(source, {}); }, throws_input_error("set until or steps"));
}

TEST_F(OneRunLoop, ARunSavedByTheWindowContinuesTheCommandLinesSnapshots) {
  const std::string outputs = " --steps 2 --snapshots @o/s.hdf5 --snapshot-every 2";
  std::ignore = report("run @pair.csv --dt 0.125" + outputs);
  studio::Session session(open_source(scratch.path("o/s_001.hdf5")), progress);
  session.advance(0.25, progress);
  session.save(scratch.path("window.hdf5"), View());
  std::ignore = report("run @window.hdf5" + outputs);
  EXPECT_EQ(series_of(scratch.path("o")).size(), 3U);
  EXPECT_EQ(saved("o/s_002.hdf5").time, 0.75);
}

using OneRunLoopWithGpu = OneRunLoop;

// The command line's recovery from a real fault of the driver is in compute/gpu_failure_test.cpp.
TEST_F(OneRunLoopWithGpu, EveryFrontEndGoesBackToTheSameStateOnTheCpu) {
  constexpr double kDt = 0.015625;
  Source source{"ball", preset("plummer", 200)};
  source.scene.method = Method::direct;
  source.scene.device = Device::gpu;
  source.scene.dt = kDt;
  // The last copy in main memory is made after step 2, and the GPU fails within step 5.
  bool fails = false;
  Progress failing([&] {
    if (std::exchange(fails, false)) throw GpuFailure("the GPU was reset");
  });
  const auto after_step = [&](Simulation& simulation) {
    simulation.set_rescue_share(0);
    if (simulation.steps() == 2) simulation.snapshot();
    fails = simulation.steps() == 4;
  };

  Simulation library = start_simulation(source);
  EXPECT_THROW(library.run_until(
                   1, [&] { after_step(library); }, failing),
               GpuFailure);
  EXPECT_EQ(library.device(), Device::cpu);
  const Snapshot expected = library.snapshot();
  EXPECT_EQ(expected.time, 2 * kDt);

  const RunSettings settings{1, {}, {scratch.path("kept.hdf5")}, after_step, ignore};
  EXPECT_THAT([&] { run_scene(source, settings, failing); },
              testing::ThrowsMessage<Failure>(HasSubstr("The run went back to time 0.03125")));
  expect_same_state(saved("kept.hdf5"), expected);

  studio::Session session(source, progress);
  session.set_controls({.rescue_share = 0});
  for (int step = 0; step < 4; ++step) {
    session.step(progress);
    after_step(session.simulation());
  }
  EXPECT_THROW(session.step(failing), RecoveredOnCpu);
  EXPECT_EQ(session.report().steps, 2);
  expect_same_state(session.simulation().snapshot(), expected);

  library.run_until(4 * kDt);
  session.advance(2 * kDt, progress);
  expect_same_state(session.simulation().snapshot(), library.snapshot());
}

}  // namespace
}  // namespace sombrero::test
