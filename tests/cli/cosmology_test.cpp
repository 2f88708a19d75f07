// Expanding runs in files and on the command line.

#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "support/commands.h"
#include "support/hdf5_editor.h"
#include "support/universes.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

class CosmicCommands : public Commands {
 protected:
  void succeed(const std::string& line) const { std::ignore = report(line); }
};

TEST_F(CosmicCommands, ResumeExactly) {
  for (const std::string variant :
       {"--method blur", "--method tree --dt 20", "--method direct --set gas.model=adiabatic"}) {
    const std::string start =
        "run lcdm --particles 500 --periodic 5000 --set cosmology.redshift=20 " + variant;
    const nlohmann::json whole = report(start + " --steps 4 --output @whole.csv");
    succeed(start + " --steps 2 --output @part.hdf5");
    const nlohmann::json resumed = report("run @part.hdf5 --steps 2 --output @resumed.csv");
    EXPECT_TRUE(text_of("whole.csv") == text_of("resumed.csv")) << variant;
    EXPECT_EQ(whole["layzer_irvine_error"], resumed["layzer_irvine_error"]) << variant;
  }
}

TEST_F(CosmicCommands, ASavedRunHasGadgetsHeader) {
  succeed(
      "run lcdm --particles 432 --set gas.model=adiabatic --method direct --until-redshift 9 --output "
      "@z9.hdf5");
  const Hdf5Editor header(scratch.path("z9.hdf5"));
  EXPECT_NEAR(header.value_of("Header", "Time"), 0.1, 1e-12);
  EXPECT_EQ(header.value_of("Header", "Redshift"), 9);
  EXPECT_NEAR(header.value_of("Header", "BoxSize"), 50'000, 0.01);
}

TEST_F(CosmicCommands, OtherFormatsGoOnExpanding) {
  succeed(
      "run lcdm --particles 432 --set gas.model=adiabatic --method direct --until-redshift 9 --output "
      "@z9.hdf5");
  // The kinetic and thermal energies over the potential one, which no unit changes.
  const auto ratios_after = [&](const std::string& name) {
    succeed("run @" + name + " --method direct --until-redshift 5 --output @end.hdf5");
    Simulation end = start_simulation(open_source(scratch.path("end.hdf5")));
    const Energies energies = measure_energies(end);
    EXPECT_THAT(end.warnings(), testing::IsEmpty());
    return Vec3(energies.kinetic, energies.thermal, energies.potential) / energies.potential;
  };
  const Vec3 expected = ratios_after("z9.hdf5");
  for (const std::string name : {"z9.gadget", "z9.tipsy", "z9.csv"}) {
    succeed("convert @z9.hdf5 @" + name);
    EXPECT_LT(largest_coordinate(ratios_after(name) / expected - 1.0), 0.01) << name;
  }
  const nlohmann::json asked = report("info @z9.gadget");
  EXPECT_NEAR(asked["cosmology"]["box"], 73746.3, 0.01);
  EXPECT_EQ(asked["redshift"], 9);
}

TEST_F(CosmicCommands, SwiftsFactorsAreTakenOut) {
  Hdf5Editor(scratch.path("swift.hdf5"))
      .attribute("Header", "BoxSize", {10, 10, 10})
      .attribute("Header", "Redshift", {3})
      .attribute("Header", "Scale-factor", {0.25})
      .attribute("Cosmology", "Omega_m", {0.3})
      .attribute("Cosmology", "h", {0.7})
      .attribute("Units", "Unit length in cgs (U_L)", {3.085678e24})
      .attribute("Units", "Unit mass in cgs (U_M)", {1.989e43})
      .attribute("Units", "Unit time in cgs (U_t)", {3.085678e19})
      .dataset("PartType0/Coordinates", {2, 3}, {0.6, 5, 5, 9.4, 5, 5})
      .dataset("PartType0/Velocities", {2, 3}, {50, 0, 0, -50, 0, 0})
      .dataset("PartType0/Masses", {2}, {2040, 2040})
      .dataset("PartType0/InternalEnergies", {2}, {3, 3})
      .attribute("PartType0/InternalEnergies", "a-scale exponent", {-2});
  Source source = open_source(scratch.path("swift.hdf5"));
  source.scene.gas.model = GasModel::off;  // which keeps the energies in float64
  Simulation universe = start_simulation(source);
  const Particles particles = universe.snapshot().particles;
  EXPECT_NEAR(particles.velocity[0].x, 50, 1e-4);
  EXPECT_NEAR(particles.optional_column("u")[0], 48, 1e-9);
  EXPECT_EQ(universe.scene().periodic, 10);
  EXPECT_EQ(universe.scene().cosmology.omega_lambda, 0);
  EXPECT_NEAR(universe.scene().cosmology.hubble_rate.value_or(0), 70, 1e-9);
  EXPECT_THAT(universe.warnings(), testing::IsEmpty());
}

TEST_F(CosmicCommands, Gadget4GetsTheExpansion) {
  succeed("convert lcdm --particles 512 --gadget4 --until-redshift 1 @g.hdf5");
  for (const char* line : {"\nComovingIntegrationOn 1\n", "\nTimeBegin 0.015625\n", "\nTimeMax 0.5\n",
                           "\nOmega0 0.308\n", "\nBoxSize 49999.99"})
    EXPECT_THAT(text_of("g.param"), HasSubstr(line));
}

TEST_F(CosmicCommands, MeasureAndRefuse) {
  const std::string today = "lcdm --particles 4096 --set cosmology.redshift=0 ";
  const nlohmann::json power = report("power " + today + "--output @p.csv --plot @p.svg");
  EXPECT_EQ(power["bands"][0]["waves"], 9);
  EXPECT_THAT(text_of("p.csv"), testing::StartsWith("wavenumber,power,linear,waves\n"));
  EXPECT_THAT(text_of("p.svg"), HasSubstr("linear theory"));
  const nlohmann::json halos = report("halos " + today + "--linking-length 0.5 --output @h.csv");
  EXPECT_GE(halos["halos"][0]["particles"], 20);
  EXPECT_EQ(std::ranges::count(text_of("h.csv"), '\n'), halos["halos"].size() + 1);
  EXPECT_THAT(run("power @pair.csv").err, HasSubstr("periodic box"));
  EXPECT_THAT(run("halos @pair.csv --dimensions 2").err, HasSubstr("three dimensions"));
  EXPECT_THAT(run("run @pair.csv --until-redshift 0").err,
              HasSubstr("--until-redshift: space does not expand"));
  EXPECT_THAT(run("run " + today + "--until-redshift 1").err, HasSubstr("is before the scene's"));
  EXPECT_THAT(run("info @pair.csv --set cosmology.from_file=true").err,
              HasSubstr("no cosmological snapshot"));
}

}  // namespace
}  // namespace sombrero::test
