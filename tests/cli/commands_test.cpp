#include <csignal>

#include "compute/gl/context.h"
#include "io/table/table.h"
#include "sombrero/io/scene_file.h"
#include "support/commands.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

TEST_F(Commands, PresetsListsNamesFirst) {
  const std::string listing = "\n" + run("presets").out;
  for (const std::string& name : io::preset_names()) EXPECT_THAT(listing, HasSubstr("\n" + name + " "));
}

TEST_F(Commands, InfoGivesTotals) {
  const auto info = report("info @pair.csv --G 2");
  EXPECT_EQ(info["particles"], 2);
  EXPECT_EQ(info["total_mass"], 8);
  EXPECT_EQ(info["kinetic_energy"], 4);
  EXPECT_EQ(info["G"], 2);
  EXPECT_EQ(info["centre_of_mass"], nlohmann::json({0, 0, 0}));
  EXPECT_EQ(report("info --set cloud.mass=3 collapse --particles 1e3")["particles"], 1000);
}

TEST_F(Commands, ForcesWritesRowsInInputOrder) {
  const auto result = report("forces @pair.csv --softening 0 --repeat 2 --output @a.csv");
  EXPECT_EQ(result["method"], "direct");
  EXPECT_EQ(result["device"], "cpu");
  EXPECT_GT(result["seconds"], 0);
  const std::string rows = text_of("a.csv");
  const std::size_t second = rows.find('\n') + 1;
  EXPECT_EQ(rows.substr(0, second), "ax,ay,az,potential\n");
  EXPECT_NEAR(std::stod(rows.substr(second)), -1, 1e-6);
  EXPECT_NEAR(std::stod(rows.substr(rows.rfind(',') + 1)), -2, 1e-6);
}

TEST_F(Commands, RunEndsExactlyAtUntilAndItsTableGoesOn) {
  const auto first = report(
      "run @pair.csv --softening 0 --dt 0.003 --until 0.5 --output @half.csv --log @log.csv --log-every 100");
  EXPECT_EQ(first["steps"], 167);
  EXPECT_EQ(first["time"], 0.5);
  EXPECT_NEAR(first["energy_start"], -4, 1e-5);
  EXPECT_NEAR(first["energy_end"], -4, 1e-4);
  const std::string log = text_of("log.csv");
  EXPECT_THAT(log, testing::StartsWith("step,time,kinetic_energy,potential_energy,total_energy,"));
  EXPECT_EQ(std::ranges::count(log, '\n'), 4);

  EXPECT_EQ(report("run @half.csv --until 1 --output @end.csv")["time"], 1);
  const Particles end = io::read_table({"", text_of("end.csv")}).snapshot.particles;
  EXPECT_EQ(end.id[0], 70);
  EXPECT_NEAR(end.position[0].x, std::cos(1), 1e-4);
}

TEST_F(Commands, ADivergedRunFailsAndSavesTheLastGoodState) {
  const Outcome outcome = run("run @pair.csv --softening 0.001 --dt 1e30 --steps 5 --output @out.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("last good state"));
  EXPECT_EQ(io::read_table({"", text_of("out.csv")}).snapshot.particles.position[0].x, 1);
}

TEST_F(Commands, AnInterruptedRunSavesItsState) {
  Process running(words("run @pair.csv --steps 1e12 --output @out.csv"));
  ASSERT_TRUE(eventually([&] { return running.peek().err.find("running") != std::string::npos; }));
  running.signal(SIGTERM);
  EXPECT_EQ(running.wait().status, 1);
  EXPECT_GT(io::read_table({"", text_of("out.csv")}).snapshot.time, 0);
}

TEST_F(Commands, BenchGivesARowForEachMethodAndCount) {
  const auto results =
      report("bench --methods direct,blur sombrero-2d --counts 500,2e3 --device cpu")["results"];
  ASSERT_EQ(results.size(), 4U);
  EXPECT_EQ(results[3]["method"], "blur");
  EXPECT_EQ(results[3]["particles"], 2000);
  EXPECT_LT(results[2]["error_p99"], 1e-5);
  EXPECT_LT(results[3]["error_median"], 0.01);
}

TEST_F(Commands, BenchGivesACrossoverOnlyBetweenTwoOfItsCounts) {
  EXPECT_EQ(report("bench plummer --methods direct,central --counts 500")["wins_above"],
            nlohmann::json::object());
}

TEST_F(Commands, BenchPlotsOnWhiteAndCallsAnEmulatedGpuSo) {
  const Outcome outcome =
      run("bench plummer --methods direct,central --counts 200 --device gpu --plot @p.svg --white");
  EXPECT_EQ(outcome.out.find("emulated gpu") != std::string::npos, gl::require_device().is_software)
      << outcome.out;
  EXPECT_THAT(text_of("p.svg"), HasSubstr(R"(H1000.0V640.0H0.0z" fill="#ffffff")"));
  EXPECT_THAT(run("bench plummer --white").err, HasSubstr("--plot"));
}

TEST_F(Commands, RenderWritesAPngOfTheSizeAsked) {
  EXPECT_EQ(run("render periodic-universe --steps 2 --size 300x200 --output @$(p).png").status, 0);
  EXPECT_EQ(text_of("$(p).png").substr(12, 12), std::string("IHDR\0\0\1\x2C\0\0\0\xC8", 12));
}

TEST_F(Commands, BadUsageExitsWithTwoAndSaysWhy) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"info sombero-3d", "nearest preset is sombrero-3d"},
           {"info plummer --softening -1", "--softening: softening must be"},
           {"info plummer --set sede=1", "nearest is 'seed'"},
           {"info plummer --set seed", "KEY=VALUE"},
           {"info plummer --frobnicate", "--frobnicate"},
           {"info @pair.csv --particles 3", "has 2 particles"},
           {"info @", "cannot be read"},
           {"run plummer", "--steps N or --until T"},
           {"run plummer --steps 1 --until 1", "excludes"},
           {"run @pair.csv --until -1", "before"},
           {"run @pair.csv --steps 1 --output @pair.csv", "would replace the input"},
           {"run @pair.csv --steps 1 --output @no/such.csv", "cannot be written"},
           {"bench --methods direct,quick", "--methods"},
           {"render plummer --output @p.png --size 12", "WIDTHxHEIGHT"}}) {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Commands, WithoutADisplayOrOpenGlTheCpuStillWorks) {
  const auto run_bare = [&](const std::string& line) {
    return Process(words(line, {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY",
                                "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent"}))
        .wait();
  };
  EXPECT_THAT(run_bare("").err, HasSubstr("no display"));
  const Outcome on_gpu = run_bare("forces @pair.csv --device gpu");
  EXPECT_EQ(on_gpu.status, 1);
  EXPECT_THAT(on_gpu.err, HasSubstr("OpenGL 4.3"));
  EXPECT_THAT(run_bare("forces collapse --particles 2000").out, HasSubstr("on the cpu"));
}

TEST_F(Commands, TheKeyReferenceIsCurrent) {
  EXPECT_THAT(io::read_file(SOMBRERO_SOURCE_DIR "/docs/scene-keys.md"), testing::EndsWith(run("keys").out));
}

}  // namespace
}  // namespace sombrero::test
