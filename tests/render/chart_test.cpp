#include "render/chart.h"

#include <numeric>

#include "render/image_pen.h"
#include "render/number_text.h"
#include "render/overlay.h"
#include "render/svg_pen.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr render::Rect kArea{{0, 0}, {400, 300}};

TEST(Chart, LabelsItsAxesAndGivesHoverValues) {
  const render::Chart chart{
      {"N", true}, {"time <s>", true}, {{"fast", render::kInk, {{100, 1e-4}, {1e4, 0.01}, {1e6, 1}}}}};
  render::SvgPen pen(kArea.high, 15);
  EXPECT_EQ(draw_chart(pen, chart, kArea, render::Point(220, 150)), "time <s> by N\nfast: 0.01 at 10000");
  EXPECT_THAT(pen.document(),
              testing::AllOf(HasSubstr(">1e6<"), HasSubstr(">1e-4<"), HasSubstr(">time &#60;s><")));
}

TEST(Chart, DrawsAnyDataWithinItsArea) {
  const std::vector<std::vector<glm::dvec2>> awkward = {
      {}, {{1, 1}}, {{0, 0}, {0, 0}}, {{1e20, -1e-30}, {1e20 + 1e5, NAN}, {HUGE_VAL, 1e300}}};
  for (const bool logarithmic : {false, true}) {
    for (const auto& points : awkward) {
      render::SvgPen pen(kArea.high, 15);
      draw_chart(pen, {{"x", logarithmic}, {"y", logarithmic}, {{"a", render::kInk, points}}}, kArea,
                 render::Point(200, 100));
      EXPECT_THAT(pen.document(),
                  testing::AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf")), Not(HasSubstr("M-"))));
    }
  }
}

TEST(Chart, OnWhiteEverythingIsDarkEnoughToRead) {
  render::Chart chart{{"x"}, {"y"}, {{"total", render::kInk, {{0, 0}, {1, 1}}}}};
  for (std::size_t i = 0; i < 8; ++i)
    chart.series.push_back({"part", render::distinct_colour(i), {{0, 0}, {1, 0.1 * static_cast<double>(i)}}});
  render::SvgPen pen(kArea.high, 15);
  draw_chart(pen, chart, kArea, std::nullopt, render::Paper::white);
  const std::string svg = pen.document();
  int colours = 0;
  for (std::size_t at = svg.find("=\"#"); at != std::string::npos; at = svg.find("=\"#", at + 1), ++colours) {
    const int rgb = std::stoi(svg.substr(at + 3, 6), nullptr, 16);
    EXPECT_LT(0.3 * (rgb >> 16) + 0.59 * ((rgb >> 8) & 255) + 0.11 * (rgb & 255), 120) << svg.substr(at, 9);
  }
  EXPECT_GT(colours, 30);
}

TEST(NumberText, GroupsDigitsAndRoundsDurations) {
  EXPECT_EQ(render::grouped_number(999), "999");
  EXPECT_EQ(render::grouped_number(-1.6e6), "-1,600,000");
  for (const auto& [seconds, text] : {std::pair(0.000853, "0.85 ms"),
                                      {0.1234, "120 ms"},
                                      {0.9996, "1 s"},
                                      {99.7, "100 s"},
                                      {1500, "25 min"},
                                      {11'200, "3.1 hours"},
                                      {1e9, "32 years"}})
    EXPECT_EQ(render::rough_duration(seconds), text);
}

TEST(Overlay, TheScaleBarAndTheBoxHaveTheirTrueLengths) {
  render::Subject subject{
      .stage = {Vec3(0), 15}, .dimensions = 2, .time = 12.5, .units = UnitSystem::galactic};
  subject.frame.periodic = true;
  subject.frame.length = 20;
  const View view{.scale_bar = true, .clock = true, .box = true};
  render::SvgPen pen(kArea.high, 10);
  draw_overlay(pen, subject, view, render::Lens(subject, view, kArea), kArea);
  // Ten pixels to the kiloparsec.
  EXPECT_THAT(pen.document(),
              testing::AllOf(HasSubstr(">5 kpc<"), HasSubstr("M10.0 290.0L60.0 290.0"),
                             HasSubstr("M100.0 250.0L300.0 250.0"), HasSubstr(">t = 12.5 Myr<")));
  EXPECT_EQ(render::measure_text(3, units_of(UnitSystem::gadget).time), "2.93 Gyr");
  EXPECT_EQ(render::measure_text(3, units_of(UnitSystem::gadget).mass), "3e10 Msun");
}

TEST(ImagePen, ALineCoversItsOwnAreaAtAnySlope) {
  for (const render::Point end : {render::Point(90, 10), render::Point(10, 90), render::Point(74, 58)}) {
    Image image{100, 100, std::vector<std::uint8_t>(30'000)};
    render::ImagePen(image, 10).line({10, 10}, end, render::Colour(1), 4);
    EXPECT_NEAR(std::accumulate(image.rgb.begin(), image.rgb.end(), 0.0) / (3 * 255), 80 * 4 + kPi * 4, 4);
  }
}

TEST(Chart, AShortLogarithmicAxisHasSeveralTicks) {
  render::SvgPen pen(kArea.high, 15);
  draw_chart(pen, {{"k", true}, {"P"}, {{"a", render::kInk, {{0.13, 100}, {1.9, 900}}}}}, kArea);
  EXPECT_THAT(pen.document(), testing::AllOf(HasSubstr(">0.2<"), HasSubstr(">0.5<"), HasSubstr(">1<")));
}

TEST(Chart, AHorizontalLinesLabelAvoidsTheCurves) {
  struct Recorder : render::Pen {
    void line(render::Point from, render::Point to, const render::Colour& colour, float /*width*/) override {
      for (int k = 0; colour.g < 0.1F && k <= 20; ++k)
        curve.push_back(glm::mix(from, to, static_cast<float>(k) / 20));
    }
    void fill(const render::Rect& /*rect*/, const render::Colour& /*colour*/) override {}
    void dot(render::Point /*centre*/, float /*radius*/, const render::Colour& /*colour*/) override {}
    void text(render::Point corner, std::string_view words, const render::Colour& /*colour*/) override {
      if (words == "observed") label = {corner, corner + render::Point(width_of(words), em())};
    }
    [[nodiscard]] float width_of(std::string_view words) const override {
      return 8 * static_cast<float>(words.size());
    }
    [[nodiscard]] float em() const override { return 15; }
    std::vector<render::Point> curve;
    render::Rect label;
  } pen;
  render::Series flat{"total", {1, 0, 0, 1}};
  for (int r = 0; r <= 40; ++r) flat.points.emplace_back(r, 247 * std::tanh(r / 4.0));
  draw_chart(pen, {{"r"}, {"v"}, {flat}, {{render::Rule::Across::y, 239, "observed"}}}, kArea);
  ASSERT_GT(pen.label.size().x, 0);
  EXPECT_TRUE(
      std::ranges::none_of(pen.curve, [&](render::Point point) { return pen.label.contains(point); }));
}

}  // namespace
}  // namespace sombrero::test
