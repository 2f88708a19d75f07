// Everyday mishaps, none of which may lose a result.

#include <csignal>
#include <map>

#include "engine/series.h"
#include "scene/missing_field.h"
#include "sombrero/engine/diagnostics_log.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "support/commands.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

class Safekeeping : public Commands {
 protected:
  /// Runs a shell's command in the scratch folder, with the program as $0.
  [[nodiscard]] std::vector<std::string> in_shell(const std::string& command) const {
    return {"env",  "-C", scratch.path(""), "XDG_STATE_HOME=" + scratch.path("state"),
            "bash", "-c", command,          sombrero_path()};
  }
  [[nodiscard]] Outcome shell(const std::string& command) const { return Process(in_shell(command)).wait(); }
  /// The files directly in a folder, by name.
  [[nodiscard]] std::map<std::string, std::string> files_in(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::directory_iterator(scratch.path(folder))) {
      if (entry.is_regular_file()) files[entry.path().filename()] = io::read_file(entry.path());
    }
    return files;
  }
  [[nodiscard]] bool appears(const std::string& name) const {
    return eventually([&] { return fs::exists(scratch.path(name)); });
  }
  [[nodiscard]] double time_in(const std::string& name) const {
    return open_source(scratch.path(name)).particles->time;
  }

  const std::string start = "run @pair.csv --softening 0 --dt 0.125 ";
  const std::string series_and_log =
      " --snapshots @o/s.hdf5 --snapshot-every 2 --log @o/log.csv --log-every 1";
};

TEST_F(Safekeeping, ACommandTypedAgainMovesTheEarlierRunAside) {
  const std::string outputs =
      " --snapshots @o/s.tipsy --snapshot-every 2 --log @o/log.csv --checkpoint @o/c.hdf5 --output "
      "@o/end.csv";
  ASSERT_EQ(run(start + "--steps 8" + outputs).status, 0);
  const auto first = files_in("o");
  EXPECT_THAT(run(start + "--G 2 --steps 2" + outputs).err, HasSubstr("o/earlier-runs/1"));
  EXPECT_TRUE(files_in("o/earlier-runs/1") == first);
  EXPECT_EQ(series_of(scratch.path("o")).size(), 2U);
  const auto second = files_in("o");
  EXPECT_EQ(run(start + "--until -1" + outputs).status, 2);
  EXPECT_TRUE(files_in("o") == second) << "a refused command moves nothing";
  ASSERT_EQ(run(start + "--steps 1" + outputs).status, 0);
  EXPECT_TRUE(files_in("o/earlier-runs/2") == second);
}

TEST_F(Safekeeping, EveryCommandKeepsTheResultThatItReplacesUnlessToldToOverwrite) {
  for (const auto& [command, name] : {std::pair("run @pair.csv --steps 1 --output @", "a.hdf5"),
                                      {"run @pair.csv --steps 1 --output @", "a.csv"},
                                      {"convert @pair.csv @", "a.tipsy"},
                                      {"forces @pair.csv --output @", "a.txt"}}) {
    SCOPED_TRACE(command);
    ASSERT_EQ(run(start + "--steps 4 --overwrite --output @" + name).status, 0);
    const std::string first = text_of(name);
    EXPECT_THAT(run(std::string(command) + name).err, HasSubstr("earlier-runs/1"));
    EXPECT_EQ(text_of(std::string("earlier-runs/1/") + name), first);
    EXPECT_NE(text_of(name), first);
    fs::remove_all(scratch.path("earlier-runs"));
    EXPECT_EQ(run(std::string(command) + name).status, 0);  // which writes the same bytes again
    EXPECT_EQ(run(std::string(command) + name + " --G 2 --overwrite").status, 0);
    EXPECT_FALSE(fs::exists(scratch.path("earlier-runs")));
  }
}

TEST_F(Safekeeping, OverwritingLeavesOnlyTheNewRun) {
  ASSERT_EQ(run(start + "--steps 8 --checkpoint @o/c.hdf5" + series_and_log).status, 0);
  ASSERT_EQ(run(start + "--steps 2 --G 2 --overwrite --checkpoint @o/c.hdf5" + series_and_log).status, 0);
  EXPECT_EQ(files_in("o").size(), 4U);
  EXPECT_EQ(std::ranges::count(text_of("o/log.csv"), '\n'), 4);
  EXPECT_FALSE(fs::exists(scratch.path("o/earlier-runs")));
}

TEST_F(Safekeeping, AResumedRunReplacesItsOwnCheckpointButAChangedOneKeepsIt) {
  const std::string outputs = " --steps 2 --checkpoint @c.hdf5 --checkpoint-every 1 --output @end.hdf5";
  ASSERT_EQ(run(start + outputs).status, 0);
  ASSERT_EQ(run("run @c.hdf5" + outputs).status, 0);
  EXPECT_FALSE(fs::exists(scratch.path("earlier-runs")));
  ASSERT_EQ(run("run @c.hdf5 --G 2" + outputs).status, 0);
  EXPECT_EQ(time_in("earlier-runs/1/c.hdf5"), 0.5);
}

TEST_F(Safekeeping, TheLibraryKeepsAnotherRunsStateAndLog) {
  Simulation one = start_simulation(open_source(pair));
  Simulation other = start_simulation(open_source(pair));
  const std::string saved = scratch.path("a.hdf5");
  const std::string log = scratch.path("log.csv");
  for (int i = 0; i < 2; ++i) {
    one.step();
    save_run(saved, one, View());
    const DiagnosticsLog open(log, one);
    EXPECT_THROW(save_run(log, one, View()), InputError);
  }
  EXPECT_FALSE(fs::exists(scratch.path("earlier-runs")));
  const std::string rows = text_of("log.csv");
  save_run(saved, other, View());
  const DiagnosticsLog others(log, other);
  EXPECT_EQ(time_in("earlier-runs/1/a.hdf5"), one.time());
  EXPECT_EQ(text_of("earlier-runs/2/log.csv"), rows);
  overwrite_with_run(saved, one, View());
  EXPECT_FALSE(fs::exists(scratch.path("earlier-runs/3")));
}

TEST_F(Safekeeping, ASecondResumeGoesOnWithTheLog) {
  // The first snapshot's step has no row, and the second's has one, which other physics would write
  // otherwise.
  const std::string log = " --log @log.csv --log-every 2";
  ASSERT_EQ(run(start + "--steps 6 --snapshots @o/s.hdf5 --snapshot-every 3" + log).status, 0);
  for (const std::string from : {"2.hdf5 --softening 0.1", "2.hdf5", "1.hdf5", "1.hdf5"}) {
    ASSERT_EQ(run(fmt::format("run @o/s_00{} --steps 3{}", from, log)).status, 0);
    EXPECT_THAT(text_of("log.csv"), HasSubstr("\n0,0,")) << from;
  }
}

TEST_F(Safekeeping, ARunWithoutItsExternalFieldIsDescribedAndConvertedButNotRun) {
  Source source = open_source(pair);
  source.scene.integrator = Integrator::leapfrog;
  Snapshot state = start_of(source);
  source.scene.external = missing_field("spring");
  io::write_particles(scratch.path("a.hdf5"), io::FileFormat::hdf5, source.scene, state);
  EXPECT_EQ(run("info @a.hdf5").status, 0);
  EXPECT_EQ(run("convert @a.hdf5 @b.hdf5").status, 0);
  for (const std::string command : {"run @a.hdf5 --steps 1", "run @b.hdf5 --steps 1", "forces @b.hdf5"}) {
    const Outcome refused = run(command);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("spring"), HasSubstr("--without-external")));
    EXPECT_EQ(run(command + " --without-external").status, 0);
  }
}

TEST_F(Safekeeping, SnapshotsAreAtExactlyTheTimesAsked) {
  const std::string series = " --snapshots @o/s.hdf5 --overwrite --snapshot-interval ";
  for (const std::string step : {"--dt 0.07", "--dt 5", "--dt 0.025", ""}) {
    ASSERT_EQ(run(fmt::format("run @pair.csv --until 0.35 {}{}0.1", step, series)).status, 0);
    EXPECT_EQ(series_of(scratch.path("o")).size(), 4U);
    EXPECT_EQ(time_in("o/s_001.hdf5"), 0.1);
    EXPECT_EQ(time_in("o/s_003.hdf5"), 0.3);
  }
  const std::string whole = text_of("o/s_003.hdf5");
  ASSERT_EQ(run("run @o/s_001.hdf5 --until 0.3" + series + "0.1").status, 0);
  EXPECT_TRUE(text_of("o/s_003.hdf5") == whole);
  ASSERT_EQ(run(start + "--backwards --until -0.6" + series + "0.3").status, 0);
  EXPECT_EQ(time_in("o/s_002.hdf5"), -0.6);
  ASSERT_EQ(run("run lcdm --particles 64 --until 100" + series + "50").status, 0);
  EXPECT_EQ(time_in("o/s_001.hdf5"), 50);
  EXPECT_EQ(time_in("o/s_002.hdf5"), 100);
  EXPECT_THAT(run(start + "--until 1" + series + "1e-300").err, HasSubstr("error: --snapshot-interval"));
}

TEST_F(Safekeeping, TheCommandToResumeCanBePastedWhateverTheNames) {
  const std::string command =
      R"sh(d='-it'\''s $(touch x); *'; "$0" run pair.csv --dt 0.125 --steps 4 --snapshots "./$d/s !.hdf5" )sh"
      R"sh(--snapshot-every 2 --checkpoint "./$d/c\".hdf5" --log 'l `l`.csv' --log-every 1)sh";
  ASSERT_EQ(shell(command).status, 0);
  const std::string said = shell(command + " --G 2").err;
  const std::string_view lead = "to resume that run instead: ";
  ASSERT_THAT(said, HasSubstr(lead));
  const std::size_t begin = said.find(lead) + lead.size();
  const Outcome resumed = shell(said.substr(begin, said.find('\n', begin) - begin));
  EXPECT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.err, testing::Not(HasSubstr("an earlier run's")));
  EXPECT_EQ(time_in("-it's $(touch x); */earlier-runs/1/s !_004.hdf5"), 1);
  EXPECT_EQ(std::ranges::count(text_of("earlier-runs/1/l `l`.csv"), '\n'), 10);
  EXPECT_FALSE(fs::exists(scratch.path("x")));
}

TEST_F(Safekeeping, AResumedRunLeavesAnotherRunsSeriesAndLogWhole) {
  // Both start alike, and keep the same times.
  ASSERT_EQ(run(start + "--steps 4 --integrator rk4 --checkpoint @mine.hdf5 --log @mine.csv --snapshots "
                        "@m/s.hdf5 --snapshot-every 2")
                .status,
            0);
  ASSERT_EQ(run(start + "--steps 4" + series_and_log).status, 0);
  const auto others = files_in("o");
  ASSERT_EQ(run("run @mine.hdf5 --steps 4" + series_and_log).status, 0);
  EXPECT_TRUE(files_in("o/earlier-runs/1") == others);
  EXPECT_EQ(series_of(scratch.path("o")).size(), 2U);
  EXPECT_THAT(text_of("o/log.csv"), testing::Not(HasSubstr("\n3,")));
}

TEST_F(Safekeeping, ResumingFromASnapshotKeepsItsPastAndSetsItsFutureAside) {
  ASSERT_EQ(run(start + "--steps 8" + series_and_log).status, 0);
  const auto whole = files_in("o");
  ASSERT_EQ(run("run @o/s_001.hdf5 --steps 6" + series_and_log).status, 0);
  EXPECT_TRUE(files_in("o") == whole);
  auto future = whole;
  for (const char* past : {"s_000.hdf5", "s_001.hdf5"}) future.erase(past);
  EXPECT_TRUE(files_in("o/earlier-runs/1") == future);
}

TEST_F(Safekeeping, ARunSavedWithoutFingerprintsKnowsItsLogByTimeAndEnergy) {
  ASSERT_EQ(run(start + "--steps 4 --log @own.csv --output @a.hdf5").status, 0);
  ASSERT_EQ(run(start + "--steps 4 --log @other.csv --G 2").status, 0);
  const std::string own = text_of("own.csv");
  const std::string other = text_of("other.csv");
  Simulation simulation = start_simulation(open_source(scratch.path("a.hdf5")));
  save_run(scratch.path("b.hdf5"), simulation, View());
  for (const std::string log : {"own.csv", "other.csv"})
    ASSERT_EQ(run("run @b.hdf5 --steps 1 --log @" + log).status, 0);
  EXPECT_THAT(text_of("own.csv"), testing::StartsWith(own));
  EXPECT_EQ(text_of("earlier-runs/1/other.csv"), other);
}

TEST_F(Safekeeping, ALinkStaysALinkAndStandardOutputStaysPut) {
  fs::create_directory(scratch.path("disk"));
  fs::create_symlink("disk/real.hdf5", scratch.path("c.hdf5"));
  for (const std::string steps : {"1", "2"})
    ASSERT_EQ(
        shell("$0 run pair.csv --dt 0.125 --checkpoint c.hdf5 --log /dev/stderr 2>>said --steps " + steps)
            .status,
        0);
  EXPECT_TRUE(fs::is_symlink(scratch.path("c.hdf5")));
  EXPECT_EQ(time_in("disk/real.hdf5"), 0.25);
  EXPECT_EQ(time_in("disk/earlier-runs/1/real.hdf5"), 0.125);
  EXPECT_FALSE(fs::exists(scratch.path("earlier-runs")));
}

TEST_F(Safekeeping, ASecondRunOnTheSameOutputsIsRefusedWhileTheFirstLives) {
  Process first(words(start +
                      "--steps 1e12 --checkpoint @c.hdf5 --output @end_5.csv --log @log.csv --log-every 1e9 "
                      "--snapshots @o/s.hdf5 --snapshot-every 1e9"));
  ASSERT_TRUE(appears("o/s_000.hdf5"));
  fs::create_directory_symlink("o", scratch.path("link"));
  for (const std::string outputs :
       {"--checkpoint @./c.hdf5", "--output @c.hdf5", "--log @end_5.csv", "--log @log.csv",
        "--output @o/s_000.hdf5 --overwrite", "--log @o/s_7.hdf5", "--snapshots @end.csv --snapshot-every 1",
        "--snapshots @link/s.hdf5 --snapshot-every 1"}) {
    const Outcome second = run(start + "--steps 1 " + outputs);
    EXPECT_EQ(second.status, 2) << outputs;
    EXPECT_THAT(second.err, HasSubstr("in use by another run"));
  }
  EXPECT_EQ(run("convert @pair.csv @c.hdf5").status, 2);
  EXPECT_THROW(io::write_file(scratch.path("log.csv"), "any writer"), InputError);
  EXPECT_EQ(run(start + "--steps 1 --snapshots @o/t.hdf5 --snapshot-every 1").status, 0);
  first.signal(SIGKILL);
  first.wait();
  EXPECT_EQ(run(start + "--steps 1 --checkpoint @c.hdf5").status, 0);
  EXPECT_FALSE(fs::exists(scratch.path(".c.hdf5.lock")));
}

TEST_F(Safekeeping, AClosedPipeOrStreamKillsNothing) {
  // The log is longer than a pipe holds, so it outlasts its reader.
  for (const std::string rest : {"--log /dev/stdout --log-every 1 2>&1 | true", "--log log.csv >&- 2>&-"}) {
    EXPECT_EQ(
        shell("set -o pipefail; $0 run pair.csv --dt 0.125 --steps 800 --output end.hdf5 " + rest).status, 0)
        << rest;
    EXPECT_EQ(time_in("end.hdf5"), 100);
    fs::remove(scratch.path("end.hdf5"));
  }
  EXPECT_THAT(text_of("log.csv"), testing::Not(testing::AnyOf(HasSubstr("warning"), HasSubstr("note"))));
}

TEST_F(Safekeeping, AnOutputThatCannotBeWrittenIsFoundBeforeTheFirstStep) {
  fs::create_directory(scratch.path("folder.csv"));
  fs::create_symlink("no/such.csv", scratch.path("link.csv"));
  for (const std::string& name : {std::string(300, 'a') + ".csv", std::string("folder.csv"),
                                  std::string("link.csv"), std::string("pair.csv/a.csv")}) {
    const Outcome outcome = run(start + "--steps 1e12 --output @" + name);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("cannot be written"));
  }
  const Outcome limited = shell("ulimit -f 8; $0 run plummer --particles 500 --steps 1e12 --output end.hdf5");
  EXPECT_EQ(limited.status, 1);
  EXPECT_THAT(limited.err, HasSubstr("end.hdf5: cannot be written: File too large"));
}

TEST_F(Safekeeping, ARunWhoseFolderHasGoneIsSavedElsewhere) {
  for (const auto& [place, saved] :
       {std::pair("", "pair-interrupted.hdf5"), {"cd gone; ", "state/sombrero/pair-interrupted.hdf5"}}) {
    fs::create_directory(scratch.path("gone"));
    fs::remove(scratch.path("log.csv"));
    Process running(
        in_shell(fmt::format("h=$PWD; {}exec $0 run $h/pair.csv --steps 1e12 --output $h/gone/end.csv --log "
                             "$h/log.csv --log-every 1e9",
                             place)));
    ASSERT_TRUE(appears("log.csv"));
    fs::remove_all(scratch.path("gone"));
    running.signal(SIGTERM);
    const Outcome outcome = running.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("end.csv: cannot be written"), HasSubstr(saved)));
    EXPECT_NE(open_source(scratch.path(saved)).particles->solver, nullptr);
  }
  EXPECT_THAT(shell("$0 run pair.csv --dt 0.125 --steps 2 --output /dev/full").err,
              HasSubstr("The last good state is in pair-interrupted-2.hdf5"));
  EXPECT_EQ(time_in("pair-interrupted-2.hdf5"), 0.25);
}

}  // namespace
}  // namespace sombrero::test
