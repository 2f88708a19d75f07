// The window's controls, its picture, and its behaviour on a desktop.

#include <csignal>

#include "app/real_window.h"
#include "app/x_client.h"
#include "sombrero/io/files.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

TEST_F(RealWindow, SwitchesMethodDeviceSpaceAndPreset) {
  open("sombrero-3d");
  EXPECT_THAT(xdotool({"search", "--name", "Sombrero", "getwindowname"}),
              HasSubstr("3000 particles in 3D, blur on the cpu"));
  click({"Advanced", "method", "tree"});
  ASSERT_TRUE(shows("title", "tree on the cpu"));
  click({"method", "auto"});
  ASSERT_TRUE(shows("notice", "auto picked"));
  click({"method", "direct (exact)", "device", "gpu"});
  ASSERT_TRUE(shows("title", "direct on the emulated gpu"));
  key("period");
  ASSERT_TRUE(shows("title", "paused at step 1"));
  EXPECT_GT(brightness(kCentre - Pixel(0, 4), 8), 180) << "the bulge, drawn from the solver's own buffer";
  click({"2D"});
  ASSERT_TRUE(shows("title", "in 2D, direct on the emulated gpu"));
  click({"preset", "periodic-universe"});
  ASSERT_TRUE(shows("title", "periodic-universe - 10000 particles in 2D, blur on the emulated gpu"));
  key("period");
  ASSERT_TRUE(shows("title", "paused at step 1"));
  key("r");
  EXPECT_TRUE(shows("title", "paused at step 0"));
}

TEST_F(RealWindow, OrbitsZoomsAndPans) {
  open("sombrero-3d");
  const Pixel above = kCentre - Pixel(0, 160);
  const double beside_the_disc = brightness(above, 40);
  drag({{680, 100}, {680, 440}});
  const double face_on = brightness(above, 40);
  EXPECT_GT(face_on, 1.15 * beside_the_disc);
  act({"click", "--repeat", "8", "5"});
  EXPECT_LT(brightness(above, 40), face_on / 2);
  drag({{680, 440}, {680, 280}}, 3);
  EXPECT_GT(brightness(above, 8), 150);
}

TEST_F(RealWindow, ColoursHidesAndAnnotates) {
  open("sombrero-3d");
  const Pixel bulge = kCentre - Pixel(0, 110);
  const Pixel legend_end(975, 651);
  const Vec3 warm = colour(bulge, 30);
  EXPECT_GT(warm.r, 1.1 * warm.b);
  click({"View", "view.show_bulge"});
  EXPECT_LT(brightness(bulge, 30), warm.g / 1.5);
  click({"reset view.show_bulge"});
  EXPECT_EQ(colour(bulge, 30), warm);

  EXPECT_LT(colour(legend_end, 4).r, 60);
  click({"view.colour", "density"});
  wait_until_idle();
  const Vec3 dense = colour(kCentre, 6);
  const Vec3 sparse = colour(kCentre - Pixel(250, 250), 30);
  EXPECT_GT(dense.r, 1.3 * dense.b);
  EXPECT_GT(sparse.b, 1.3 * sparse.r);
  EXPECT_GT(colour(legend_end, 4).r, 200) << "the red end of the legend";

  const double plain_corner = brightness({965, 22}, 14);
  click({"view.clock"});
  EXPECT_GT(brightness({965, 22}, 14), plain_corner + 20);
}

TEST_F(RealWindow, ShowsTheFieldAndTrails) {
  open("sombrero-2d", {"view.trails=0"});
  click({"View", "view.field", "potential"});
  wait_until_idle();
  EXPECT_GT(brightness(kCentre, 4), 200);
  const Vec3 shallow = colour(kCentre - Pixel(250, 250), 30);
  EXPECT_GT(shallow.b, 1.3 * shallow.g);
  click({"view.field", "level"});
  type_into("view.level", "29");
  EXPECT_LT(brightness(kCentre - Pixel(0, 100), 60), 10) << "no level is that fine";
  click({"view.field", "off"});
  type_into("view.trails", "40");
  play(40);
  const double with_trails = brightness(kCentre, 500);
  click({"reset view.trails"});
  wait_until_idle();
  EXPECT_GT(with_trails, brightness(kCentre, 500) + 1);
}

TEST_F(RealWindow, RemembersItsSettingsAndShowsTheHintOnce) {
  std::filesystem::create_directories(scratch.path("CONFIG/sombrero"));
  const std::string settings =
      scratch.write("CONFIG/sombrero/settings.toml",
                    "window_width = 900\nwindow_height = 640\nfrom_the_future = 7\nvideo_fps = -3\n");
  launch({"sombrero-2d"});
  EXPECT_TRUE(shows("error", "video_fps"));
  key("space");
  const double low_count = number("count");
  click({"Got it", "quality", "medium"});
  wait_until_idle();
  EXPECT_EQ(low_count, 30000);
  EXPECT_EQ(number("count"), 60000);
  kill(SIGKILL);

  launch({"plummer", "--particles", "500"});
  EXPECT_EQ(text("@Got it"), "");
  EXPECT_THAT(xdotool({"search", "--name", "Sombrero", "getwindowgeometry"}), HasSubstr("900x640"));
  EXPECT_THAT(io::read_file(settings), testing::AllOf(HasSubstr("medium"), HasSubstr("from_the_future = 7")));
  key("question");
  click({"Close"});
  EXPECT_EQ(text("@Close"), "");
}

TEST_F(RealWindow, SurvivesResizingAndMinimising) {
  open("sombrero-3d");
  const std::string window = std::to_string(std::stoul(xdotool({"search", "--name", "Sombrero"})));
  click({"Plots"});
  key("space");
  for (const Pixel size : {Pixel(1, 1), Pixel(40, 700), Pixel(1000, 30), Pixel(800, 400)})
    act({"windowsize", window, std::to_string(size.x), std::to_string(size.y)});
  set_minimised(display, std::stoul(window), true);
  set_minimised(display, std::stoul(window), false);
  act({"windowfocus", window});
  const double steps = number("steps");
  EXPECT_TRUE(eventually([&] { return number("steps") > steps + 3; }));
  EXPECT_GT(brightness({572, 197}, 4), 180);
  key("h");
  EXPECT_GT(brightness({400, 197}, 4), 180);
}

TEST_F(RealWindow, ScalesWithTheDisplayAndThePreference) {
  set_dpi(display, 192);
  launch({"plummer", "--particles", "500", "--size", "500x360"});
  EXPECT_THAT(xdotool({"search", "--name", "Sombrero", "getwindowgeometry"}), HasSubstr("1000x720"));
  const int doubled = position_of("Run").y;
  click({"Got it", "View", "Window"});
  type_into("interface_scale", "0.5");
  EXPECT_NEAR(doubled, 2 * position_of("Run").y, 3);
}

}  // namespace
}  // namespace sombrero::test
