// The comparison lab and the live plots, in the real window.

#include <sstream>

#include "app/real_window.h"
#include "support/pictures.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

/// The numbers that end the rows of a chart's CSV, for one series.
std::vector<glm::dvec2> series_in(const std::string& csv, const std::string& name) {
  std::vector<glm::dvec2> points;
  std::istringstream lines(csv);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('"' + name + '"'))
      points.emplace_back(std::stod(line.substr(name.size() + 3)),
                          std::stod(line.substr(line.rfind(',') + 1)));
  }
  return points;
}

TEST_F(RealWindow, ComparesSweepsCancelsAndExports) {
  open("sombrero-2d", {"grid=128"});
  click({"Lab", "central", "Compare"});
  ASSERT_TRUE(shows("compared", "4"));
  click({"Save the table as CSV..."});
  answer("table");
  EXPECT_THAT(contents("table.csv"),
              testing::AllOf(HasSubstr("direct,cpu,3000,"), HasSubstr("blur,cpu,3000,"),
                             HasSubstr("central,cpu,3000,"), HasSubstr("tree,cpu,3000,")));
  click({"errors csv"});
  answer("errors.csv");
  const auto peak = [&](const std::string& name) {
    return std::ranges::max(series_in(contents("errors.csv"), name), {},
                            [](const glm::dvec2& bin) { return bin.y; })
        .x;
  };
  EXPECT_LT(peak("direct, cpu"), 1e-5);
  EXPECT_THAT(peak("blur, cpu"), testing::AllOf(testing::Gt(1e-4), testing::Lt(0.03)));

  click({"central", "tree", "These particles", "Sweep over N"});
  type_into("largest", "5000000");
  click({"Sweep"});
  ASSERT_TRUE(eventually([&] { return number("swept") >= 6; }));
  click({"Stop"});
  wait_until_idle();
  EXPECT_LT(number("swept"), 28) << "all of it would be 14 counts";
  click({"sweep csv"});
  answer("sweep.csv");
  EXPECT_THAT(contents("sweep.csv"), HasSubstr("blur,cpu,1000,"));
  click({"sweep png"});
  answer("sweep.png");
  EXPECT_EQ(png_size(contents("sweep.png")), Pixel(1000, 640));
}

TEST_F(RealWindow, ASplitViewShowsEulerGainingEnergy) {
  open("plummer", {"method=direct"}, 1000);
  click({"Lab", "These particles", "Split view", "rival.integrator", "euler", "Split"});
  wait_until_idle();
  EXPECT_NEAR(brightness(kCentre - Pixel(164, 0), 100), brightness(kCentre + Pixel(165, 0), 100), 0.01)
      << "one start and one camera";
  play(30);
  click({"energy csv"});
  answer("energy.csv");
  EXPECT_GT(series_in(contents("energy.csv"), "direct, euler").back().y,
            10 * std::abs(series_in(contents("energy.csv"), "direct, leapfrog").back().y));
  click({"divergence csv"});
  answer("divergence.csv");
  const std::vector<glm::dvec2> divergence = series_in(contents("divergence.csv"), "divergence");
  EXPECT_GT(divergence.back().y, 2 * divergence.front().y);
  click({"Join"});
  wait_until_idle();
  EXPECT_GT(brightness(kCentre, 20), 1.5 * brightness(kCentre - Pixel(164, 0), 20));
}

TEST_F(RealWindow, WithoutItsDarkHaloTheRotationCurveFalls) {
  open("sombrero-3d", {"method=direct"});
  click({"Plots"});
  wait_until_idle();
  click({"rotation csv"});
  answer("with.csv");
  const std::vector<glm::dvec2> with = series_in(contents("with.csv"), "total");
  EXPECT_NEAR(with[with.size() / 2].y, 379, 25);
  point_at(place_of("rotation"));
  EXPECT_THAT(text("tooltip"),
              testing::AllOf(HasSubstr("km/s"), HasSubstr("|halo: "), HasSubstr("|bulge: ")));

  click({"Dark halo"});
  wait_until_idle();
  play(5);
  click({"rotation csv"});
  answer("without.csv");
  EXPECT_LT(series_in(contents("without.csv"), "total").back().y, 0.6 * with.back().y);
  EXPECT_TRUE(series_in(contents("without.csv"), "halo").empty());
  point_at(place_of("timing"));
  EXPECT_THAT(text("tooltip"), testing::AllOf(HasSubstr("(ms) by time (Myr)"), HasSubstr("|forces: "),
                                              HasSubstr("|drawing: ")));
}

}  // namespace
}  // namespace sombrero::test
