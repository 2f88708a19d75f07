// Hosts, parts from files, running backwards, and the measurements, by the command line.

#include <bit>

#include "sombrero/engine/diagnostics_log.h"
#include "sombrero/engine/loading.h"
#include "support/commands.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

TEST_F(Commands, AFileIsAPartOfASceneAtItsOwnPlaceAndInItsUnits) {
  std::ignore = scratch.write(
      "cluster.csv", "mass_msun,x_pc,y_pc,z_pc,vx_kms,vy_kms,vz_kms\n3,110,0,0,0,6,0\n3,90,0,0,0,4,0\n");
  std::ignore = scratch.write(
      "host.toml",
      "softening = 0.001\npotential.kind = 'mw2014'\n[[body]]\nposition = [0, 30, 0]\n"
      "[[file]]\npath = 'cluster.csv'\nposition = [8, 0, 0]\nvelocity = [0, 220, 0]\ninclination = 90\n");
  EXPECT_EQ(report("convert @host.toml @all.hdf5")["particles"], 3);
  const Particles particles = read_path(scratch.path("all.hdf5")).snapshot.particles;
  EXPECT_THAT(particles.galaxy, testing::ElementsAre(0, 1, 1));
  EXPECT_NEAR(particles.mass[1], 3, 1e-9);
  EXPECT_LT(glm::distance(particles.position[1], {8.01, 0, 0}), 1e-9);
  EXPECT_LT(glm::distance(particles.velocity[1], {0, 220, 1}), 1e-9);
  EXPECT_THAT(run("run @host.toml --steps 1 --output @cluster.csv").err,
              HasSubstr("would replace the input"));
  EXPECT_THAT(run("info @host.toml --set file.path=nowhere.csv").err, HasSubstr("file.1.path: "));
  EXPECT_THAT(run("info @pair.csv --set file.path=a.csv").err, HasSubstr("is a particle file already"));
}

TEST_F(Commands, AnyTableTakesAHostAndRunsBackwards) {
  std::ignore = scratch.write("sun.csv", "# units = galactic\nmass,x,y,z,vx,vy,vz\n1,8,0,0,0,220,0\n");
  const double quarter = kPi / 2 * 8 / 220 / 1.022712165e-3;
  const nlohmann::json done =
      report(fmt::format("run @sun.csv --set potential.kind=mw2014 --softening 0.01 --backwards --until {} "
                         "--snapshots @s.hdf5 --snapshot-interval 20 --output @then.hdf5",
                         -quarter));
  EXPECT_EQ(done["stepping"], "individual");
  EXPECT_EQ(done["snapshots"], 3);
  EXPECT_LT(glm::distance(read_path(scratch.path("then.hdf5")).snapshot.particles.position[0], {0, -8, 0}),
            0.01);
  EXPECT_THAT(run("run @then.hdf5 --until 0").err, HasSubstr("set backwards = false"));
}

using Interrupting = Commands;

TEST_F(Interrupting, ASignalCutsAnEndlessStepShortAndSavesItsStart) {
  const Outcome outcome =
      Process(
          words(
              "run @pair.csv --integrator leapfrog --stepping individual --dt 1e7 --steps 1 --output @a.hdf5",
              {"timeout", "--preserve-status", "--kill-after=30", "3"}))
          .wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("interrupted after 0 steps"), HasSubstr("a.hdf5")));
}

TEST_F(Commands, SharedStepsAreSaid) {
  EXPECT_THAT(run("run @pair.csv --stepping individual --integrator rk4 --steps 1").err,
              HasSubstr("share one step"));
}

TEST_F(Commands, TheLogMeasuresEachGalaxyAndAnOlderLogGoesOn) {
  ASSERT_EQ(
      run("run antennae --particles 400 --method direct --steps 1 --log @log.csv --output @a.hdf5").status,
      0);
  const std::string log = text_of("log.csv");
  const std::string header = log.substr(0, log.find('\n'));
  for (const char* column : {",centre_z_1,bound_mass_1,", ",bound_mass_2,pattern_speed,", ",density_halo_at_",
                             ",dispersion_disc_at_"})
    EXPECT_THAT(header, HasSubstr(column));
  EXPECT_THAT(log, testing::Not(HasSubstr("nan")));

  const std::string brief = header.substr(0, header.find(",centre_x_1")) + "\n";
  std::ignore = scratch.write("old.csv", brief);
  Simulation simulation = start_simulation(open_source(scratch.path("a.hdf5")));
  const DiagnosticsLog resumed(scratch.path("old.csv"), simulation);
  EXPECT_THAT(text_of("old.csv"), testing::StartsWith(brief));
  EXPECT_EQ(std::ranges::count(resumed.last_row(), ','), std::ranges::count(brief, ','));
}

TEST_F(Commands, RenderWritesMapsAsFits) {
  std::ignore = scratch.write(
      "star.toml",
      "view = {radius = 4, elevation = 90, azimuth = 0}\n[[body]]\nmass = 5e5\nposition = [0.1, "
      "0.1, 0]\nvelocity = [0, 0, -30]\n"
      "[[body]]\nmass = 5e5\nposition = [-0.1, -0.1, 0]\n");
  EXPECT_EQ(report("render @star.toml --size 16x16 --output @maps.fits")["pixel"], 0.5);
  const std::string file = text_of("maps.fits");
  constexpr std::size_t kBlock = 2880;
  ASSERT_EQ(file.size(), 6 * kBlock);
  EXPECT_THAT(file, testing::StartsWith("SIMPLE  =                    T"));
  EXPECT_THAT(file, HasSubstr("CDELT1  =   5.000000000000E-01"));
  EXPECT_EQ(file.substr(2 * kBlock, 20), "XTENSION= 'IMAGE   '");
  const auto pixel_of = [&](std::size_t image) {
    std::uint64_t bits = 0;
    for (const char byte : file.substr((2 * image + 1) * kBlock + std::size_t{8} * (8 * 16 + 8), 8))
      bits = bits << 8 | static_cast<std::uint8_t>(byte);
    return std::bit_cast<double>(bits);
  };
  EXPECT_DOUBLE_EQ(pixel_of(0), 2);
  EXPECT_DOUBLE_EQ(pixel_of(1), 30);
  EXPECT_TRUE(std::isnan(pixel_of(2)));
}

}  // namespace
}  // namespace sombrero::test
