#include <csignal>

#include "engine/series.h"
#include "support/commands.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

class Saving : public Commands {
 protected:
  [[nodiscard]] std::vector<double> times_in(const std::string& folder) const {
    std::vector<double> times;
    for (const io::Path& path : series_of(scratch.path(folder)))
      times.push_back(read_path(path).snapshot.time);
    return times;
  }
  [[nodiscard]] bool exists(const std::string& name) const {
    return std::filesystem::exists(scratch.path(name));
  }
};

TEST_F(Saving, ConvertWritesTheFormatThatTheEndingNames) {
  for (const auto& [ending, gravity] :
       {std::pair("hdf5", 2.0), {"GADGET", 43007.1}, {"tipsy", 1}, {"csv", 2}}) {
    const Outcome outcome = run(fmt::format("convert @pair.csv @copy.{} --G 2", ending));
    EXPECT_EQ(outcome.err.find("masses are multiplied") != std::string::npos, gravity != 2) << outcome.err;
    const auto info = report(fmt::format("info @copy.{}", ending));
    EXPECT_EQ(info["G"], gravity);
    EXPECT_NEAR(info["total_mass"].get<double>() * gravity, 16, 1e-6);
  }
}

TEST_F(Saving, Gadget4GetsTheScenesPhysicsInTheSnapshotsUnits) {
  EXPECT_EQ(report("convert @pair.csv @ics.hdf5 --gadget4 --set units=galactic --softening 0.5 --periodic 9 "
                   "--until 1000")["files"]
                .size(),
            3U);
  for (const char* line :
       {"\nInitCondFile ics\n", "\nTimeMax 1.02271216", "\nGravityConstantInternal 43009.17",
        "\nSofteningComovingClass0 0.5\n", "\nBoxSize 9\n"})
    EXPECT_THAT(text_of("ics.param"), HasSubstr(line));
  EXPECT_THAT(text_of("ics.config"), HasSubstr("\nPERIODIC\n"));
}

TEST_F(Saving, AResumedRunGoesOnWithItsSnapshotsAndLog) {
  const std::string outputs =
      " --snapshots @{0}/s.hdf5 --snapshot-every 2 --log @{0}.log --log-every 1 --output @{0}.csv "
      "--checkpoint @{0}.hdf5";
  const auto into = [&](const char* name) { return fmt::format(fmt::runtime(outputs), name); };
  EXPECT_EQ(report("run @pair.csv --dt 0.125 --steps 7" + into("whole"))["snapshots"], 4);
  EXPECT_EQ(report("run @pair.csv --dt 0.125 --steps 3" + into("parts"))["snapshots"], 2);
  const auto rest = report("run @parts.hdf5 --steps 4" + into("parts"));
  EXPECT_EQ(rest["steps"], 4);
  EXPECT_EQ(rest["total_steps"], 7);
  EXPECT_EQ(times_in("parts"), std::vector({0.0, 0.25, 0.5, 0.75}));
  for (const std::string ending : {".csv", ".log", ".hdf5", "/s_003.hdf5"})
    EXPECT_TRUE(text_of("parts" + ending) == text_of("whole" + ending)) << ending;
}

TEST_F(Saving, SnapshotsByTimeForgiveTheClocksRounding) {
  EXPECT_EQ(
      report("run @pair.csv --dt 0.1 --until 2 --snapshots @out/s.tipsy --snapshot-interval 1")["steps"], 20);
  EXPECT_THAT(times_in("out"), testing::Pointwise(testing::DoubleNear(1e-12), {0, 1, 2}));
}

TEST_F(Saving, ARunKilledWhileSavingLeavesAWholeCheckpoint) {
  for (int trial = 0; trial < 3; ++trial) {
    const std::string name = fmt::format("{}.hdf5", trial);
    Process running(words(
        fmt::format("run @pair.csv --dt 0.01 --steps 1e12 --checkpoint @{} --checkpoint-every 1", name)));
    ASSERT_TRUE(eventually([&] { return exists(name); }));
    running.signal(SIGKILL);
    running.wait();
    const int steps = report(fmt::format("run @{} --steps 1 --output @rest.csv", name))["total_steps"];
    EXPECT_EQ(run(fmt::format("run @pair.csv --dt 0.01 --steps {} --output @whole.csv", steps)).status, 0);
    EXPECT_EQ(text_of("rest.csv"), text_of("whole.csv"));
  }
}

TEST_F(Saving, ASignalSavesEvenWhenNoOutputWasNamed) {
  for (const auto& [number, name] :
       {std::pair(SIGINT, "pair-interrupted.hdf5"), {SIGTERM, "pair-interrupted-2.hdf5"}}) {
    Process running(words(fmt::format("run @pair.csv --steps 1e12 --log @{}.log --log-every 1e9", number),
                          {"env", "-C", scratch.path("")}));
    const std::string log = fmt::format("{}.log", number);
    ASSERT_TRUE(eventually([&] { return exists(log); }));
    running.signal(number);
    for (int repeat = 0; number == SIGTERM && repeat < 1000; ++repeat) running.signal(number);
    const Outcome outcome = running.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(fmt::format("The last good state is in {}", name)));
    EXPECT_NE(read_path(scratch.path(name)).snapshot.solver, nullptr);
  }
}

TEST_F(Saving, AFailedOutputIsAnErrorAndTheCheckpointIsStillWritten) {
  const Outcome outcome = run("run @pair.csv --dt 0.5 --steps 2 --output /dev/full --checkpoint @c.hdf5");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left on device. The last good state is in"));
  EXPECT_EQ(read_path(scratch.path("c.hdf5")).snapshot.time, 1);
}

TEST_F(Saving, RefusalsComeBeforeAnythingIsWritten) {
  ASSERT_EQ(run("convert @pair.csv @s_000.hdf5").status, 0);
  ASSERT_EQ(run("convert @pair.csv @s_004.tipsy").status, 0);
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"convert @pair.csv @./pair.csv", "would replace the input"},
           {"run @s_004.tipsy --steps 1 --output @s_004.tipsy.iord", "would replace the input"},
           {"run @s_000.hdf5 --steps 1 --checkpoint @s_000.hdf5", "would replace the input"},
           {"run @s_004.tipsy --steps 9 --snapshots @s.tipsy --snapshot-every 1", "would replace the input"},
           {"run @pair.csv --steps 1 --output @new.hdf5 --checkpoint @new.hdf5", "give each its own file"},
           {"run @pair.csv --steps 1 --checkpoint @new.csv", "only HDF5"},
           {"run @pair.csv --steps 1 --snapshots @new.hdf5", "needs --snapshot-every"},
           {"run @pair.csv --steps 1 --snapshot-every 1", "requires --snapshots"},
           {"run @pair.csv --steps 1 --output @new.png", "end the name in .hdf5"},
           {"convert @pair.csv @new.xyz", "the ending names the format"},
           {"convert @pair.csv @new.hdf5 --gadget4 --power 1", "use --power 2"},
           {"convert @pair.csv @new.gadget --gadget4", "ends in .hdf5"},
           {"info @s_000.hdf5 --columns m,x,y", "not a text table"}}) {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 4);
}

}  // namespace
}  // namespace sombrero::test
