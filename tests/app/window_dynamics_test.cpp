// Steps, hosts, parts from files and the measurements, in the real window.

#include "app/real_window.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

TEST_F(RealWindow, AddsAHostAndAFileAndRunsBackwards) {
  std::ignore = scratch.write("pair.csv", "mass,x,y,z,vx,vy,vz\n0.01,0.1,0,0,0,0,0\n0.01,-0.1,0,0,0,0,0\n");
  open("plummer", {"stepping=individual", "method=direct"}, 500);
  EXPECT_EQ(text("stepper"), "individual");
  click({"Scene", "Add a particle file..."});
  answer("pair.csv");
  EXPECT_TRUE(shows("count", "502"));
  click({"Add a potential", "Potential 1", "potential.1.kind", "bar"});
  type_into("potential.1.pattern_speed", "0.25");
  click({"Potential 1", "Advanced settings", "backwards", "Advanced settings", "Save scene..."});
  answer("host.toml");
  EXPECT_THAT(contents("host.toml"),
              testing::AllOf(HasSubstr("[[potential]]"), HasSubstr("pattern_speed = 0.25"),
                             HasSubstr("[[file]]"), HasSubstr("backwards = true")));
  play(3);
  EXPECT_THAT(text("clock"), HasSubstr("t = -"));
}

TEST_F(RealWindow, PlotsAGalaxysStructureAndSavesItsMaps) {
  open("plummer", {"method=direct"}, 2000);
  click({"Plots", "Structure", "density csv"});
  answer("density.csv");
  EXPECT_THAT(contents("density.csv"), HasSubstr("\"bulge\","));
  click({"bound-mass csv"});
  answer("bound.csv");
  EXPECT_THAT(contents("bound.csv"), testing::ContainsRegex("\"bound mass\",0,(0.99|1)"));
  click({"Share", "Save maps..."});
  answer("maps.fits");
  EXPECT_THAT(contents("maps.fits"), HasSubstr("DISPERSION"));
}

TEST_F(RealWindow, PlotsTheLogsTotalsAgainstTime) {
  open("plummer", {"method=direct"}, 500);
  click({"Plots", "Diagnostics"});
  play(3);
  click({"kinetic-energy csv"});
  answer("kinetic.csv");
  EXPECT_THAT(contents("kinetic.csv"), HasSubstr("\"kinetic energy\","));
}

TEST_F(RealWindow, RunsACosmologyFliesToAHaloAndComparesASecondCosmology) {
  open("lcdm", {"periodic=8000", "cosmology.redshift=6", "dt=1000", "stepping=individual"}, 1000);
  EXPECT_THAT(text("clock"), HasSubstr("z = 6.00, age 93"));
  play(3);
  click({"Plots", "power csv"});
  answer("power.csv");
  EXPECT_THAT(contents("power.csv"), HasSubstr("\"linear theory\","));
  click({"Halo 1"});
  EXPECT_TRUE(shows("view.radius", "."));
  EXPECT_NE(vector("view.offset"), Vec3(0));
  click({"Lab", "Split view", "Start both"});
  EXPECT_TRUE(shows("clock", "z = 6.00"));
}

}  // namespace
}  // namespace sombrero::test
