#include "support/commands.h"

namespace sombrero::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Warnings : public Commands {
 protected:
  /// Those in the JSON, which must be those on standard error.
  [[nodiscard]] std::vector<std::string> of(const std::string& line) const {
    const Outcome outcome = run(line + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::vector<std::string> said;
    std::istringstream lines(outcome.err);
    for (std::string said_line; std::getline(lines, said_line);) {
      if (said_line.starts_with("warning: ")) said.push_back(said_line.substr(9));
    }
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["warnings"], nlohmann::json(said)) << line;
    return said;
  }
};

TEST_F(Warnings, EveryCommandListsThemInItsJson) {
  for (const char* line : {"presets", "keys", "devices", "info @pair.csv", "run figure-eight --steps 300"})
    EXPECT_THAT(of(line), testing::IsEmpty()) << line;
  (void)scratch.write("dust.csv", "mass,x,y,z\n0,1,0,0\n0,2,0,0\n");
  for (const char* line : {"info @dust.csv", "run @dust.csv --steps 2", "convert @dust.csv @d.hdf5",
                           "forces @dust.csv", "bench @dust.csv --methods direct"})
    EXPECT_THAT(of(line), testing::ElementsAre(HasSubstr("the total mass is zero"))) << line;
}

TEST_F(Warnings, PoorForcesAreFoundAtTheStart) {
  for (const std::string command : {"run --steps 1", "forces"}) {
    EXPECT_THAT(of(command + " plummer --particles 500 --set close_pairs=false --set refinement=0 --grid 8"),
                Contains(HasSubstr("off the exact sum")));
  }
}

TEST_F(Warnings, EnergyDriftIsToldByRunAndByRender) {
  for (const std::string command : {"run", "render --size 32x32 --output @p.png"}) {
    EXPECT_THAT(of(command + " figure-eight --integrator euler --steps 100"),
                Contains(HasSubstr("between times 0 and 1; start again with the leapfrog")));
  }
  EXPECT_THAT(of("run figure-eight --set drag=0.1 --steps 100"), testing::IsEmpty());
}

TEST_F(Warnings, ATotalNearZeroIsExplainedRatherThanWarnedOf) {
  const std::string line = "run @pair.csv --softening 0 --G 0.5001 --dt 0.05 --steps 40";
  EXPECT_THAT(of(line), testing::IsEmpty());
  EXPECT_THAT(run(line).out, HasSubstr("% of 4, the reference energy)"));
}

TEST_F(Warnings, DriftAddsUpOverAResumedRunUntilItsPhysicsChanges) {
  // Euler gains 2 (omega dt)^2 of the energy a step, so each part gains 0.6%.
  EXPECT_THAT(of("run @pair.csv --softening 0 --integrator euler --dt 0.01 --steps 30 --output @a.hdf5"),
              testing::IsEmpty());
  EXPECT_THAT(of("run @a.hdf5 --steps 30"), testing::ElementsAre(HasSubstr("+1.2% between times 0 and 0.6")));
  EXPECT_THAT(of("run @a.hdf5 --steps 1 --G 2"), testing::IsEmpty());
  // The work of drag is subtracted, which leaves Euler's gain.
  EXPECT_THAT(of("run @a.hdf5 --steps 30 --set drag=1 --output @b.hdf5"),
              testing::ElementsAre(HasSubstr("between times 0 and 0.6")));
  EXPECT_THAT(of("run @b.hdf5 --steps 1 --G 2"), testing::IsEmpty());
}

TEST_F(Warnings, ATableUnderAnotherFormatsEndingIsRefused) {
  for (const char* line : {"run @pair.csv --steps 1 --output @a.npy", "run @pair.csv --steps 1 --log @a.hdf5",
                           "forces @pair.csv --output @a.FITS"})
    EXPECT_THAT(run(line).err, HasSubstr("cannot be written as")) << line;
  EXPECT_FALSE(std::filesystem::exists(scratch.path("a.npy")));
  for (const std::string name : {"a.txt", "a", "a.007", "a.tipsy"})
    EXPECT_THAT(of("run @pair.csv --steps 1 --output @" + name), testing::IsEmpty());
}

}  // namespace
}  // namespace sombrero::test
