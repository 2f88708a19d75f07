// The classic blur's image and its three faults, in the real window.

#include "app/real_window.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

TEST_F(RealWindow, TheClassicBlurShowsItsOwnImageAndOneClickSwitchesToThePyramid) {
  open("classic-universe", {"grid=128"}, 1000);
  // Red rises along nearly all of the field's scale.
  const auto patches = [&] {
    std::vector<double> reds(16);
    for (int i = 0; i < 16; ++i) reds[i] = colour(kCentre + 110 * Pixel(i % 4, i / 4) - 165, 20).r;
    return reds;
  };
  const auto contrast = [&] { return std::ranges::max(patches()) - std::ranges::min(patches()); };
  const auto depth = [&] { return colour(kCentre, 400).r; };
  const double narrow = contrast();
  type_into("classic.range", "0.2");
  point_at({5, 5});  // or its tooltip would cover a patch
  wait_until_idle();
  EXPECT_LT(contrast(), 0.5 * narrow) << "a wide blur evens the image out";
  const double full = depth();
  click({"Advanced"});
  type_into("classic.strength", "0.1");
  EXPECT_LT(depth(), 0.6 * full);

  click({"Slow spread"});
  wait_until_idle();
  EXPECT_THAT(text("fault"), HasSubstr("spreads a little each step"));
  const double at_first = depth();
  play(20);
  EXPECT_GT(depth(), 1.5 * at_first) << "its memory fills";
  click({"Kicks"});
  EXPECT_THAT(text("fault"), HasSubstr("close encounters"));
  click({"Finite range"});
  wait_until_idle();
  EXPECT_THAT(text("fault"), HasSubstr("stop merging"));

  const std::vector<double> of_one_blur = patches();
  const std::string steps = text("steps");
  click({"Switch to the pyramid"});
  ASSERT_TRUE(shows("title", "blur on the cpu"));
  wait_until_idle();
  EXPECT_EQ(text("steps"), steps) << "the same particles go on";
  EXPECT_EQ(text("fault"), "");
  EXPECT_NE(patches(), of_one_blur);
  click({"Back to one blur"});
  EXPECT_TRUE(shows("title", "blur-classic on the cpu"));

  click({"preset", "classic-collapse"});
  ASSERT_TRUE(shows("title", "classic-collapse"));
  wait_until_idle();
  EXPECT_GT(colour(kCentre, 100).r, 150) << "the cloud's image";
  EXPECT_LT(colour(kCentre - Pixel(270, 270), 30).r, 30) << "and none beyond its range";
}

}  // namespace
}  // namespace sombrero::test
