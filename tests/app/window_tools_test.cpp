// Tools on the galaxy, in the real window.

#include "app/real_window.h"

namespace sombrero::test {
namespace {

TEST_F(RealWindow, ThrowsRewindsAndResumes) {
  open("sombrero-3d", {"method=direct"});
  play(3);
  const double before_the_throw = number("steps");
  play(3);
  click({"Tools", "Throw"});
  drag({{450, 150}, {520, 190}});
  EXPECT_EQ(number("count"), 3001);
  const double empty_sky = brightness({900, 120}, 20);
  click({"hand.kind", "galaxy"});
  drag({{900, 120}, {850, 200}});
  EXPECT_GT(number("count"), 3500);
  EXPECT_GT(brightness({900, 120}, 20), empty_sky + 40);
  play(5);

  const Pixel slider = position_of("timeline");
  drag({slider, {0, slider.y}});
  EXPECT_EQ(number("time"), 0);
  EXPECT_EQ(number("count"), 3000);
  drag({slider, {kScreen.x - 1, slider.y}});
  EXPECT_GT(number("count"), 3500) << "the future stays until the scene goes on";
  const double last = number("steps");
  const int start = position_of("timeline start").x;
  const int knob = position_of("timeline knob").x;
  EXPECT_LT(knob, kScreen.x - 40) << "the ruler goes on past the present, unlike a full progress bar";
  drag({slider, {start + static_cast<int>((knob - start) * before_the_throw / last), slider.y}});
  const double resumed_at = number("steps");
  EXPECT_THAT(resumed_at, testing::AllOf(testing::Gt(0), testing::Lt(last)));
  key("period");
  wait_until_idle();
  drag({slider, {kScreen.x - 1, slider.y}});
  EXPECT_EQ(number("steps"), resumed_at + 1);
}

TEST_F(RealWindow, TheGasBrushAddsHydrodynamicGas) {
  open("milky-way", {"method=tree"});
  click({"Tools", "Gas"});
  drag({{560, 260}, {700, 300}, {760, 380}});
  EXPECT_GT(number("count"), 3060);
  play(2);
  click({"Plots"});
  EXPECT_GT(position_of("star-formation").y, 0);
}

TEST_F(RealWindow, ThePointerAttractsAndRepels) {
  // Particles at rest with no gravity, so that only the pointer moves them.
  const std::string dust = scratch.write(
      "dust.toml",
      "units = 'n-body'\nmethod = 'central'\ndimensions = 2\nG = 0\ndt = 0.02\nsoftening = 0.1\ndrag = 8\n"
      "cloud.mass = 1\ncloud.shape = 'box'\ncloud.size = 4\nview.radius = 2\n");
  open(dust);
  const Pixel spot = kCentre + Pixel(60, -40);
  const double untouched = brightness(spot, 40);
  const auto hold = [&](const char* tool) {
    key("r");
    wait_until_idle();
    key(tool);
    point_at(spot);
    act({"mousedown", "1"});
    play(60);
    act({"mouseup", "1"});
    key("1");
    return brightness(spot, 40);
  };
  EXPECT_GT(hold("3"), 1.15 * untouched);
  EXPECT_LT(hold("4"), untouched / 1.15);
}

TEST_F(RealWindow, InspectsFollowsFliesAndPilots) {
  open("sombrero-2d", {"method=direct"});
  click_at(kCentre + Pixel(40, 0));
  ASSERT_TRUE(shows("particle", "km/s"));
  const std::string at_first = text("particle");
  click({"Follow"});
  const Vec3 followed = vector("view.offset");
  EXPECT_GT(followed.x, 0.5);
  play(3);
  EXPECT_NE(vector("view.offset"), followed);
  EXPECT_NE(text("particle"), at_first);
  key("Escape");
  EXPECT_EQ(text("particle"), "");

  key("v");
  act({"keydown", "d"});
  act({"keyup", "d"});
  const double on_release = vector("view.offset").x;
  EXPECT_GT(on_release, 0);
  EXPECT_TRUE(eventually([&] { return vector("view.offset").x > on_release; })) << "it coasts";
  EXPECT_TRUE(eventually([&] {
    const Vec3 before = vector("view.offset");
    point_at(kCentre);
    return vector("view.offset") == before;
  })) << "and comes to rest";

  key("v");
  key("6");
  click_at(kCentre);
  ASSERT_TRUE(shows("particle", "black-hole"));
  key("f");
  act({"keydown", "w"});
  play(60);
  act({"keyup", "w"});
  const Vec3 flown = vector("view.offset");
  EXPECT_GT(flown.y, 1 + 3 * std::abs(flown.x));
}

TEST_F(RealWindow, PaintsClearsThePaintAndPaintsAutomatically) {
  open("sombrero-2d", {"method=direct"});
  const auto greenness = [&](Pixel at, int side) { return colour(at, side).g - colour(at, side).r; };
  const Pixel spot = kCentre + Pixel(50, 0);
  const double bare = greenness(spot, 30);
  const double bare_elsewhere = greenness(kCentre - Pixel(150, 0), 30);
  const double bare_overall = greenness(kCentre, 400);
  click({"Tools", "Paint", "colour 3"});
  drag({spot - Pixel(0, 80), spot, spot + Pixel(0, 80)});
  point_at({100, 600});
  EXPECT_GT(greenness(spot, 30), bare + 20);
  EXPECT_NEAR(greenness(kCentre - Pixel(150, 0), 30), bare_elsewhere, 8);
  click({"Wash off the paint"});
  wait_until_idle();
  EXPECT_EQ(greenness(spot, 30), bare);
  click({"hand.wet", "hand.wanders"});
  EXPECT_TRUE(eventually([&] { return greenness(kCentre, 400) > bare_overall + 3; }));
}

}  // namespace
}  // namespace sombrero::test
