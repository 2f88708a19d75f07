#include <filesystem>

#include "support/commands.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

class HostCommands : public Commands {
 protected:
  std::string scene = scratch.write("hosts.toml",
                                    "start_time = -40\n"
                                    "[[potential]]\nkind = 'mw2014'\nrecoil = true\n"
                                    "[[potential]]\nkind = 'plummer'\nmass = 1e11\nradius = 5\nposition = "
                                    "[40, 0, 0]\nvelocity = [0, 100, 0]\n"
                                    "growth_start = -30\ngrowth_time = 60\n"
                                    "[[body]]\nmass = 1e11\nposition = [0, 30, 0]\nvelocity = [150, 0, 0]\n");
};

TEST_F(HostCommands, ReportsAndLogsSayWhereTheHostsAre) {
  const nlohmann::json hosts = report("run @hosts.toml --until 0 --log @log.csv --output @end.hdf5")["hosts"];
  EXPECT_GT(hosts[0]["vy"], 5);
  EXPECT_NEAR(hosts[0]["inertia"], 7.85e11, 1e9);
  EXPECT_NEAR(hosts[1]["y"], 100 * 40 / 977.79222168, 1e-6);
  EXPECT_EQ(report("hosts @end.hdf5")["hosts"], hosts);
  const std::string log = text_of("log.csv");
  EXPECT_THAT(log, HasSubstr("host_vz_1,host_x_2,"));
  EXPECT_THAT(log, testing::EndsWith(",0,0,100,0\n"));
}

TEST_F(HostCommands, EveryFormatResumesWithThem) {
  const nlohmann::json whole =
      report("run @hosts.toml --dt 2 --stepping fixed --softening 1 --until 20")["hosts"];
  for (const std::string ending : {"hdf5", "csv", "gadget"}) {
    SCOPED_TRACE(ending);
    const std::string options = " --dt 2 --stepping fixed --softening 1 --until ";
    ASSERT_EQ(run(fmt::format("run @hosts.toml{}-10 --output @half.{}", options, ending)).status, 0);
    const nlohmann::json resumed = report(fmt::format("run @half.{}{}20", ending, options));
    EXPECT_EQ(resumed["steps"], 15);
    if (ending == "hdf5") {
      EXPECT_EQ(resumed["hosts"], whole);
    }
    for (const int host : {0, 1}) EXPECT_NEAR(resumed["hosts"][host]["y"], whole[host]["y"], 1e-4);
  }
}

TEST_F(HostCommands, ANewClockOrANewSceneLeavesTheirPathsAsTheyWere) {
  const nlohmann::json whole = report("run @hosts.toml --until 20")["hosts"];
  ASSERT_EQ(run("run @hosts.toml --until -10 --output @half.hdf5").status, 0);
  std::ignore = scratch.write("part.toml", "[[file]]\npath = 'half.hdf5'\n");
  for (const std::string line :
       {"run @half.hdf5 --set start_time=1000 --until 1030", "run @part.toml --until 30"}) {
    const nlohmann::json hosts = report(line)["hosts"];
    for (const int host : {0, 1}) {
      EXPECT_NEAR(hosts[host]["y"], whole[host]["y"], 1e-3) << line;
      EXPECT_NEAR(hosts[host]["vx"], whole[host]["vx"], 0.02) << line;
    }
  }
}

TEST_F(HostCommands, AMultipoleConvertsItsFilesUnitsAndOutlivesTheFile) {
  std::ignore = scratch.write("ball.toml",
                              "units = 'gadget'\nparticles = 500\n[[galaxy]]\nposition = [5, 0, 0]\n"
                              "bulge = {profile = 'plummer', mass = 2, radius = 1, cutoff = 10}\n");
  ASSERT_EQ(run("convert @ball.toml @ball.hdf5").status, 0);
  std::filesystem::rename(scratch.path("ball.hdf5"), scratch.path("my ball.hdf5"));
  std::ignore = scratch.write("frozen.toml",
                              "potential = {kind = 'multipole', path = 'my ball.hdf5', recoil = true}\n"
                              "body = {mass = 1e9, position = [25, 0, 0], velocity = [0, 60, 0]}\n");
  const nlohmann::json start = report("hosts @frozen.toml")["hosts"][0];
  EXPECT_NEAR(start["x"], 5, 0.2);
  EXPECT_NEAR(start["inertia"], 2e10, 1e5);
  EXPECT_EQ(report("hosts @frozen.toml --set potential.recentre=true")["hosts"][0]["x"], 0);
  const nlohmann::json whole = report("run @frozen.toml --steps 6");
  for (const std::string name : {"half.hdf5", "half.csv"})
    ASSERT_EQ(run("run @frozen.toml --steps 3 --output @" + name).status, 0);

  std::filesystem::remove(scratch.path("my ball.hdf5"));
  EXPECT_EQ(report("run @half.hdf5 --steps 3")["hosts"], whole["hosts"]);
  EXPECT_NEAR(
      report("run @half.csv --steps 3")["energy_end"].get<double>() / whole["energy_end"].get<double>(), 1,
      1e-4);
  for (const std::string line :
       {"run @half.hdf5 --set potential.order=2 --steps 1", "run @frozen.toml --steps 1"}) {
    const Outcome refused = run(line);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("potential.1.path"), HasSubstr("my ball.hdf5")));
  }
}

TEST_F(HostCommands, ABodyAtRestFallsIntoAHostThatGrowsFromNothing) {
  std::ignore = scratch.write("growing.toml",
                              "units = 'n-body'\nbody = {mass = 1, position = [1, 0, 0]}\n"
                              "potential = {kind = 'plummer', mass = 5, growth_time = 1}\n");
  const auto energy_by = [&](const std::string& integrator) {
    return report("run @growing.toml --until 3 --dt 0.01 --integrator " + integrator)["energy_end"]
        .get<double>();
  };
  const double reference = energy_by("rkn8");
  for (const std::string integrator : {"hermite", "hybrid", "leapfrog"})
    EXPECT_NEAR(energy_by(integrator), reference, 1e-3) << integrator;
}

// Each kind of motion either runs and conserves energy with each way of stepping, or is refused by its name.
TEST_F(HostCommands, EachMotionWorksWithEachIntegratorAndMethodOrIsRefused) {
  for (const std::string motion : {"velocity=0,1,0", "recoil=true", "growth_time=1", "pattern_speed=1"}) {
    std::vector<std::string> choices = {"--method tree", "--dimensions 2", "--backwards"};
    for (const std::string_view integrator : {"auto", "leapfrog", "hermite", "hybrid", "rk4"})
      choices.push_back("--integrator " + std::string(integrator));
    for (const std::string& choice : choices) {
      const std::string line = fmt::format(
          "run @pair.csv --steps 30 --dt 0.01 --json --set potential.kind=plummer --set potential.mass=5 "
          "--set potential.position=2,0,0 --set potential.axis_ratio_y=0.7 --set potential.{} {}",
          motion, choice);
      const Outcome outcome = run(line);
      if (outcome.status != 0) {
        EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("hermite"), HasSubstr("recoil"))) << line;
        continue;
      }
      const nlohmann::json end = nlohmann::json::parse(outcome.out);
      EXPECT_NEAR(end["energy_end"].get<double>() - end["work"].get<double>(), end["energy_start"], 2e-3)
          << line;
    }
  }
}

}  // namespace
}  // namespace sombrero::test
