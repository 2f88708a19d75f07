// These loop over the tables, so a new measurement or scalar joins them by itself.

#include "analysis/measurements/scalars.h"
#include "support/commands.h"

namespace sombrero::test {
namespace {

using MeasuringCommands = Commands;
using testing::HasSubstr;

TEST_F(MeasuringCommands, EachMeasurementHasACommandThatWritesAndDrawsIt) {
  const std::string manual = io::read_file(SOMBRERO_SOURCE_DIR "/docs/commands.md");
  for (const analysis::Measurement& measurement : analysis::measurements()) {
    SCOPED_TRACE(measurement.name);
    EXPECT_THAT(manual, HasSubstr("`sombrero " + measurement.command + " SCENE`"));
    const std::string line =
        measurement.command +
        (!measurement.refusal(Scene()) ? " milky-way"
                                       : (measurement.name == "orbits" ? " palomar-5" : " lcdm")) +
        " --particles 1000";
    EXPECT_GT(report(line + " --output @table.csv --overwrite").size(), 4);
    EXPECT_THAT(text_of("table.csv"), HasSubstr(","));
    for (const analysis::Plot& plot : measurement.plots) {
      if (plot.table.empty()) continue;
      const std::string choice = &plot == measurement.plots.data() ? "" : " --chart " + plot.name;
      EXPECT_EQ(run(fmt::format("{} --plot @plot.svg{}", line, choice)).status, 0);
      EXPECT_THAT(text_of("plot.svg"), HasSubstr(plot.y.label));
    }
    for (const analysis::Option& option : measurement.options) {
      const std::string flag = "--" + analysis::with_separator(option.name, '-');
      const Outcome refused = run(fmt::format("{} {}={}", line, flag, option.range.min - 1));
      EXPECT_EQ(refused.status, 2);
      EXPECT_THAT(refused.err, HasSubstr(flag + " must be"));
    }
  }
}

TEST_F(MeasuringCommands, EachScalarIsInTheLogOfARunThatHasIt) {
  const std::string with_tracer =
      scratch.write("tracer.csv", "mass,x,y,z,vx,vy,vz\n1,0,0,0,0,0,0\n0,1,0,0,0,1,0\n");
  std::string headers;
  for (const std::string& scene :
       {std::string("lcdm --particles 512"), std::string("antennae-gas --particles 1000"),
        std::string("open-cluster"), with_tracer + " --set drag=0.1"}) {
    ASSERT_EQ(run("run " + scene + " --steps 0 --log @log.csv --overwrite").status, 0) << scene;
    const std::string log = text_of("log.csv");
    headers += log.substr(0, log.find('\n')) + ",";
  }
  for (const analysis::Scalar& scalar : analysis::scalars()) {
    const std::string heading = scalar.parts.empty() ? scalar.name : scalar.parts.back();
    EXPECT_THAT(headers,
                HasSubstr("," + heading + (scalar.group == analysis::LogGroup::each_galaxy ? "_2," : ",")));
  }
}

TEST_F(MeasuringCommands, APairHasItsKnownNumbers) {
  const nlohmann::json totals = report("diagnostics @pair.csv --softening 0");
  EXPECT_NEAR(totals["total_energy"], 4 - 8, 1e-5);
  EXPECT_NEAR(totals["angular_momentum"][2], 8, 1e-5);
  EXPECT_EQ(report("structure @pair.csv")["bound_mass"], 8);
  const nlohmann::json far = report("rotation-curve @pair.csv --radii 50,200")["radii"][1];
  EXPECT_EQ(far["radius"], 200);
  EXPECT_NEAR(far["rotation"], std::sqrt(8.0 / 200), 1e-3);
  EXPECT_THAT(run("profiles @pair.csv --radii 2,1").err, HasSubstr("rising"));
  EXPECT_THAT(run("structure @pair.csv --galaxy 1").err, HasSubstr("counts from 0"));
  EXPECT_THAT(run("star-formation @pair.csv").err, HasSubstr("physical units"));
}

TEST_F(MeasuringCommands, ABinaryKeepsItsLongIdsAndHasItsPeriodInMegayears) {
  // The Sun and the Earth, in kpc and km/s.
  (void)scratch.write(
      "earth.csv",
      "id,mass_msun,x_kpc,y_kpc,z_kpc,vx_kms,vy_kms,vz_kms\n4472832130942575873,1,0,0,0,0,0,0\n"
      "7,3e-6,4.84813681e-9,0,0,0,-29.78474,0\n");
  const nlohmann::json pair_found =
      report("binaries @earth.csv --set units=galactic --output @pairs.csv")["orbits"][0];
  EXPECT_EQ(pair_found["id_1"].get<std::int64_t>(), 4472832130942575873);
  EXPECT_THAT(text_of("pairs.csv"), HasSubstr("\n4472832130942575873,1,7,"));
  EXPECT_NEAR(pair_found["period"].get<double>() * 1e6, 1, 1e-4);
  const nlohmann::json orbit = report("elements @earth.csv --dimensions 2")["orbits"][0];
  EXPECT_EQ(orbit["id"], 7);
  EXPECT_EQ(orbit["inclination"], 180);
  EXPECT_EQ(report("elements @pair.csv --primary 9")["orbits"][0]["id"], 70);
  EXPECT_THAT(run("elements @pair.csv --primary 8").err, HasSubstr("no particle has that id"));
  EXPECT_THAT(run("binaries @pair.csv --power 1").err, HasSubstr("set power to 2"));
  EXPECT_EQ(report("binaries @pair.csv --softening 0.01")["binaries"], 1);
  EXPECT_EQ(report("binaries milky-way --particles 1000")["binaries"], 0);
}

TEST_F(MeasuringCommands, AFileOfTwoGalaxiesIsMeasuredAsTwo) {
  ASSERT_EQ(run("convert antennae @two.gadget --particles 4000 --set galaxy.1.halo.mode=live "
                "--set galaxy.2.halo.mode=live")
                .status,
            0);
  EXPECT_EQ(report("halos @two.gadget")["halos"].size(), 2);
  for (const char* galaxy : {" --galaxy 0", " --galaxy 1"}) {
    const nlohmann::json found = report(std::string("structure @two.gadget") + galaxy);
    EXPECT_EQ(found["galaxies"], 2);
    const nlohmann::json built = report(std::string("structure antennae --particles 4000") + galaxy);
    for (const int axis : {0, 1}) EXPECT_NEAR(found["centre"][axis], built["centre"][axis], 0.5);
  }
  EXPECT_THAT(run("structure @two.gadget --galaxy 2").err, HasSubstr("2 separate systems"));
  ASSERT_EQ(run("run @two.gadget --steps 0 --log @log.csv").status, 0);
  EXPECT_THAT(text_of("log.csv"), HasSubstr(",bound_mass_2,"));
}

}  // namespace
}  // namespace sombrero::test
