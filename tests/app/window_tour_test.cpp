// The main workflow in the real window: docs/tour.md from end to end, the first tab, and protection of
// unsaved work.

#include <csignal>

#include "app/real_window.h"
#include "app/x_client.h"
#include "sombrero/io/scene_file.h"
#include "support/pictures.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

// The window is started as a user starts it. Only the video's size and the later counts are cut, for time.
TEST_F(RealWindow, FollowsTheWholeTour) {
  std::filesystem::create_directories(scratch.path("CONFIG/sombrero"));
  (void)scratch.write("CONFIG/sombrero/settings.toml", "video_width = 160\nvideo_height = 90\n");
  launch({"--size", "1000x720"});
  EXPECT_THAT(text("title"), HasSubstr("sombrero-3d - 30000 particles in 3D, blur"));
  key("space");

  // Change a galaxy.
  EXPECT_EQ(text("slider"), "Disc mass|Bulge mass|Dark halo mass|Spiral arms|Dust|Disc size");
  drag({{680, 200}, {680, 330}});
  const std::string elevation = text("view.elevation");
  const double bulge = brightness(kCentre, 60);
  drag({position_of("galaxy.1.bulge.mass"), {0, position_of("galaxy.1.bulge.mass").y}});
  EXPECT_EQ(number("galaxy.1.bulge.mass"), 0);
  EXPECT_LT(brightness(kCentre, 60), bulge - 5);
  EXPECT_EQ(text("view.elevation"), elevation);
  click({"reset galaxy.1.bulge.mass", "Exact"});
  EXPECT_TRUE(shows("title", "direct on the cpu"));
  click({"Blur", "Compare exact and blur"});
  EXPECT_TRUE(shows("verdict", "N² against N"));
  key("Escape");

  // Why dark matter is needed.
  key("g");
  EXPECT_THAT(text("group"), testing::StartsWith("The Sombrero|Spiral galaxies|"));
  act({"type", "--delay", "1", "OUR bar"});
  EXPECT_EQ(text("group"), "Spiral galaxies");
  key("Return");
  ASSERT_TRUE(shows("title", "milky-way - "));
  type_into("particles", "5000");
  click({"Plots", "Dark halo"});
  play(2);
  key("r");
  click({"rotation png"});
  answer("curve");
  EXPECT_EQ(png_size(contents("curve.png")), Pixel(1000, 640));

  // Film a merger.
  click({"preset"});
  point_at(position_of("antennae"));
  click({"Go to the best moment"});
  ASSERT_TRUE(shows("title", "antennae - "));
  EXPECT_GE(number("view.elevation"), 70) << "from above";
  ASSERT_GT(number("view.best_time"), 0);
  click({"Stop", "Run"});
  type_into("particles", "5000");
  key("b");
  ASSERT_TRUE(eventually(
      [&] { return number("time") > number("view.best_time") - 1e-6 && text("progress").empty(); }));
  act({"mousemove", "680", "300", "click", "5"});
  click({"Share", "End at the moment on show"});
  type_into("frame_time", "200");
  click({"Record..."});
  answer("merger");
  ASSERT_TRUE(shows("notice", "Saved 5 frames"));
  EXPECT_EQ(video_shape(scratch.path("merger.mp4")), "160,90,5");
  EXPECT_NEAR(number("time"), number("view.best_time"), 1e-6);

  // A merger of your own.
  click({"Run", "Move the galaxies"});
  wait_until_idle();
  EXPECT_EQ(number("time"), 0);
  EXPECT_NE(text("orbit"), "");
  const Pixel ring = position_of("ring 2"), other = position_of("ring 1");
  drag({ring, ring + Pixel(20, -20), ring + Pixel(60, -40)});
  EXPECT_LE(glm::distance(glm::vec2(position_of("ring 2")), glm::vec2(ring + Pixel(60, -40))), 1.5F);
  EXPECT_EQ(position_of("ring 1"), other);
  const Vec3 velocity = vector("galaxy.2.velocity");
  drag({position_of("arrow 2"), position_of("ring 2") + Pixel(5, 0)});
  EXPECT_NE(velocity, Vec3(0));
  EXPECT_EQ(vector("galaxy.2.velocity"), Vec3(0));
  key("Escape");

  // Where blur beats the exact sum.
  const auto median_error = [&] {
    key("c");
    EXPECT_TRUE(shows("verdict", "N² against N"));
    const std::string laps = text("lap");
    key("Escape");
    return std::stod(laps.substr(laps.find("error ") + 6));
  };
  const double with_pairs = median_error();
  click({"Advanced", "close_pairs"});
  EXPECT_GT(median_error(), with_pairs);
  click({"Lab", "Sweep over N"});
  type_into("largest", "5000");
  click({"Sweep"});
  EXPECT_TRUE(shows("swept", "15"));
  EXPECT_EQ(text("error"), "");
}

TEST_F(RealWindow, AsksBeforeClosingOnEditsAndSavesIntoANewFolder) {
  const auto close = [&] { ask_to_close(display, std::stoul(xdotool({"search", "--name", "Sombrero"}))); };
  std::filesystem::create_directory(scratch.path("Dokumente"));
  std::filesystem::create_directory(scratch.path("CONFIG"));
  (void)scratch.write("CONFIG/user-dirs.dirs", "XDG_DOCUMENTS_DIR=\"$HOME/Dokumente\"\n");
  for (const char* name : {"a.toml", "b.toml", "a.csv"})
    (void)scratch.write(std::string("Dokumente/") + name, "");
  environment = {"HOME=" + scratch.path("")};
  open("plummer", {}, 500);
  type_into("galaxy.1.bulge.mass", "2");
  close();
  ASSERT_TRUE(shows("closing", "not saved"));
  click({"Keep working"});
  EXPECT_EQ(text("closing"), "");
  close();
  click({"Save the scene...", "Cancel", "Save the scene...", "Dokumente"});
  EXPECT_NE(text("@b.toml"), "");
  EXPECT_EQ(text("@a.csv"), "");
  click({"filter"});
  act({"type", "A."});
  EXPECT_NE(text("@a.toml"), "");
  EXPECT_EQ(text("@b.toml"), "");
  click({"New folder"});
  act({"type", "--delay", "1", "mine"});
  key("Return");
  ASSERT_TRUE(shows("folder", "Dokumente/mine"));
  point_at(position_of("Save"));
  xdotool({"click", "1"});
  EXPECT_EQ(wait_for_exit().status, 0);
  EXPECT_EQ(io::parse_scene(contents("Dokumente/mine/plummer.toml"), "saved").galaxies.at(0).bulge.mass, 2);

  launch({"figure-eight"});
  close();
  EXPECT_EQ(wait_for_exit().status, 0) << "with no edits there is no question";
}

TEST_F(RealWindow, ACrashWhileRecordingLeavesAPlayableVideo) {
  std::filesystem::create_directories(scratch.path("CONFIG/sombrero"));
  (void)scratch.write("CONFIG/sombrero/settings.toml", "video_width = 160\nvideo_height = 90\n");
  open("figure-eight");
  click({"Share", "Record..."});
  answer("film");
  ASSERT_TRUE(eventually([&] { return number("recorded") >= 5; }));
  kill(SIGKILL);
  EXPECT_TRUE(
      eventually([&] { return video_shape(scratch.path("film-unfinished.mp4")).starts_with("160,90,"); }));
}

TEST_F(RealWindow, GoesToFullScreenAndBackAndDropsTheLastScenesNotes) {
  launch({scratch.write("bare.txt", "1 0 0 2\n0 1 0 3\n0 0 1 4\n"), "--size", "800x600"});
  EXPECT_TRUE(shows("notice", "there is no header"));
  drop(scratch.write("ball.toml", "units = 'n-body'\nparticles = 100\ncloud.mass = 1\n"));
  ASSERT_TRUE(shows("title", "ball.toml"));
  EXPECT_EQ(text("notice"), "");
  const auto geometry = [&] { return xdotool({"search", "--name", "Sombrero", "getwindowgeometry"}); };
  key("F11");
  EXPECT_THAT(geometry(), HasSubstr("1000x720"));
  click({"View", "Full screen"});
  EXPECT_THAT(geometry(), HasSubstr("800x600"));
}

}  // namespace
}  // namespace sombrero::test
