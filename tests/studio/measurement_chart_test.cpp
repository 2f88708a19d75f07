#include "studio/measurement_chart.h"

#include "scene/fields.h"
#include "studio/session.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

render::Chart chart_in(studio::Session& session, const std::string& name, std::size_t plot = 0) {
  return studio::chart_of(analysis::find_measurement(name)->plots.at(plot),
                          *session.report().readings.at(name));
}

TEST(MeasurementCharts, TheWindowCanDrawEveryPlotOfEveryMeasurement) {
  std::set<std::string> drawn, all;
  for (const char* name :
       {"antennae-gas", "lcdm", "core-collapse", "palomar-5"}) {  // the last has massless particles
    const Scene scene = preset(name, 1000);
    Progress progress;
    studio::Session session({"scene", scene}, progress);
    for (const analysis::Measurement& measurement : analysis::measurements()) {
      for (const analysis::Plot& plot : measurement.plots) all.insert(plot.name);
      if (measurement.refusal(scene) || !measurement.suits_window(scene)) continue;
      studio::Controls controls{.view = scene.view};
      if (measurement.subject == analysis::Subject::galaxy) {
        controls.measured_galaxy = 0;
      } else {
        controls.measurements = {measurement.name};
      }
      session.set_controls(controls);
      session.observe(false, progress);
      for (std::size_t k = 0; k < measurement.plots.size(); ++k) {
        if (!chart_in(session, measurement.name, k).series.empty()) drawn.insert(measurement.plots[k].name);
      }
    }
  }
  EXPECT_EQ(drawn, all);
}

TEST(MeasurementCharts, OnlyWhatIsOnShowIsMeasuredAndItsHistoryFollowsARewind) {
  const Scene scene = preset("plummer", 300);
  Progress progress;
  studio::Session session({"scene", scene}, progress);
  session.observe(false, progress);
  EXPECT_THAT(session.report().readings, testing::IsEmpty());
  session.set_controls({.view = scene.view, .measurements = {"diagnostics"}});
  for (int step = 0; step < 3; ++step) {
    session.step(progress);
    session.observe(false, progress);
  }
  EXPECT_EQ(session.report().readings.size(), 1);
  EXPECT_EQ(chart_in(session, "diagnostics").series.at(0).points.size(), 3);
  session.seek(0);
  session.observe(false, progress);
  EXPECT_EQ(chart_in(session, "diagnostics").series.at(0).points.size(), 1);
}

TEST(MeasurementCharts, AxesHaveUnits) {
  const Units galactic = units_of(UnitSystem::galactic);
  EXPECT_EQ(unit_label({.length = -3, .mass = 1}, galactic), "Msun/kpc^3");
  EXPECT_EQ(unit_label({.length = -1, .speed = 1}, galactic), "km/s/kpc");
  EXPECT_EQ(unit_label({.length = -1}, galactic), "1/kpc");
  EXPECT_EQ(analysis::kEnergyUnit.label(galactic), "Msun (km/s)^2");
  EXPECT_EQ(analysis::kEnergyUnit.label(units_of(UnitSystem::n_body)), "");
}

}  // namespace
}  // namespace sombrero::test
