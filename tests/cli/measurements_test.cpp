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
        with_tracer + " --set drag=0.1"}) {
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

}  // namespace
}  // namespace sombrero::test
