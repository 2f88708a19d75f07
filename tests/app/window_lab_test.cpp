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

  click({"central", "tree", "Sweep over N"});
  type_into("largest", "5000000");
  click({"Sweep"});
  ASSERT_TRUE(eventually([&] { return number("swept") >= 6; }));
  click({"Stop"});
  wait_until_idle();
  EXPECT_LT(number("swept"), 28) << "all of it would be 14 counts";
  for (const char* corner : {"@sweep large", "@sweep png", "@Split view"})
    EXPECT_NE(text(corner), "") << corner << " is cut off";
  click({"sweep csv"});
  answer("sweep.csv");
  EXPECT_THAT(contents("sweep.csv"), HasSubstr("blur,cpu,1000,"));
  click({"sweep png"});
  answer("sweep.png");
  EXPECT_EQ(png_size(contents("sweep.png")), Pixel(1000, 640));

  click({"sweep", "Run"});
  EXPECT_EQ(text("large chart"), "sweep") << "a click opens it, and it stays on another tab";
  EXPECT_EQ(text("series"), "direct, cpu|blur, cpu");
  const Pixel paper(950, 70);
  EXPECT_LT(brightness(paper, 10), 30);
  click({"On white"});
  EXPECT_EQ(brightness(paper, 10), 255);
  click({"Save as SVG..."});
  answer("white");
  EXPECT_THAT(contents("white.svg"), HasSubstr(R"(H1000.0V640.0H0.0z" fill="#ffffff")"));
  click({"Close the chart"});
  EXPECT_EQ(text("large chart"), "");
}

TEST_F(RealWindow, TheRaceShowsItsResultsOverThePictureOnAnyTab) {
  open("sombrero-2d", {"grid=128"}, 1000);
  click({"Share"});
  key("c");
  ASSERT_TRUE(shows("verdict", "N² against N"));
  EXPECT_EQ(text("race"), "The race: exact against blur, on the cpu");
  EXPECT_THAT(text("lap"), testing::MatchesRegex("1000: exact [^*|]+, blur [^*|]+, error 0[.][0-9]+%[|]"
                                                 "10000: exact [^|]+[|]100000: exact [^|]+"));
  const Pixel laps = position_of("laps");
  EXPECT_GT(laps.x, 400) << "over the picture";
  const Vec3 direct = colour(laps + Pixel(-195, 46), 12);
  const Vec3 blur = colour(laps + Pixel(-195, 65), 12);
  EXPECT_GT(direct.r, 1.3 * direct.b) << "the last lap's upper bar is orange";
  EXPECT_GT(blur.b, 1.3 * blur.r) << "and its lower one blue";
  const bool is_marked = text("lap").find('*') != std::string::npos;
  click({"As a chart", "Save as CSV..."});
  answer("race.csv");
  EXPECT_THAT(contents("race.csv"), HasSubstr("direct,cpu,100000,"));
  EXPECT_EQ(contents("race.csv").find(",true") != std::string::npos, is_marked) << "what is extrapolated";
  click({"Close the chart"});
  key("Escape");
  EXPECT_EQ(text("race"), "");

  click({"Run", "Advanced", "method", "blur-classic", "device", "gpu"});
  ASSERT_TRUE(shows("title", "blur-classic on the emulated gpu"));
  EXPECT_THAT(text("use"), HasSubstr("Use it to see"));
  click({"Compare exact and blur"});
  EXPECT_TRUE(shows("race", "exact against blur-classic, on the emulated gpu"));
  EXPECT_TRUE(shows("verdict", "N²"));
  click({"On the cpu"});
  EXPECT_TRUE(shows("race", "on the cpu"));
  EXPECT_TRUE(shows("lap", "100000: "));
}

TEST_F(RealWindow, ASplitViewShowsEulerGainingEnergy) {
  open("plummer", {"method=direct"}, 1000);
  click({"Lab", "Split view", "rival.integrator", "euler", "Split"});
  wait_until_idle();
  EXPECT_NEAR(brightness(kCentre - Pixel(164, 0), 100), brightness(kCentre + Pixel(165, 0), 100), 0.01)
      << "one start and one camera";
  for (const int left : {370, 699}) {
    const Vec3 label = colour({left, 18}, 16);
    EXPECT_GT(label.r, 1.5 * label.b) << "direct is orange on either side";
  }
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
  point_at(position_of("rotation"));
  EXPECT_THAT(text("tooltip"),
              testing::AllOf(HasSubstr("km/s"), HasSubstr("|halo: "), HasSubstr("|bulge: ")));

  click({"Dark halo"});
  wait_until_idle();
  play(5);
  click({"rotation csv"});
  answer("without.csv");
  const double of_stars_alone = std::sqrt(4.3009e-6 * 2.66e11 / with.back().x);
  EXPECT_NEAR(series_in(contents("without.csv"), "total").back().y / of_stars_alone, 1, 0.05);
  EXPECT_TRUE(series_in(contents("without.csv"), "halo").empty());
  point_at(position_of("timing"));
  EXPECT_THAT(text("tooltip"), testing::AllOf(HasSubstr("(ms) by time (Myr)"), HasSubstr("|forces: "),
                                              HasSubstr("|drawing: ")));
  click({"rotation large"});
  EXPECT_THAT(text("series"), HasSubstr("total|"));
}

}  // namespace
}  // namespace sombrero::test
