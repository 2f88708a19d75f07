// The gallery, fast-forwarding, undo and video recording, in the real window.

#include "app/real_window.h"
#include "sombrero/io/scene_file.h"
#include "support/pictures.h"

namespace sombrero::test {
namespace {

/// A scene that is quick to step at any particle count. The scene's other keys go before it.
constexpr std::string_view kQuickBall =
    "units = 'n-body'\nmethod = 'central'\ndt = 0.01\nsoftening = 0.1\ncloud.mass = 1\n";

TEST_F(RealWindow, TheGalleryShowsPresetsAndGoesToTheirBestMoments) {
  std::filesystem::create_directories(scratch.path("DATA/sombrero/presets"));
  (void)scratch.write(
      "DATA/sombrero/presets/soon.toml",
      fmt::format("description = '100%s mine'\nparticles = 300\nview.best_time = 0.255\n{}", kQuickBall));
  (void)scratch.write("DATA/sombrero/presets/never.toml",
                      fmt::format("particles = 200\nview.best_time = 1e9\n{}", kQuickBall));
  open("plummer", {}, 500);
  key("g");
  const Pixel bulge = position_of("sombrero-3d") - Pixel(0, 14);
  EXPECT_GT(brightness(bulge, 8), 100) << "its thumbnail";
  point_at(bulge);
  EXPECT_EQ(text("caption"), io::find_preset("sombrero-3d")->description);
  key("Escape");
  EXPECT_EQ(text("@sombrero-3d"), "");
  click({"preset", "Open a file...", "Cancel"});

  click({"preset"});
  const Pixel mine = position_of("soon");
  EXPECT_LT(brightness(mine - Pixel(0, 35), 8), 50) << "a plain tile";
  point_at(mine);
  EXPECT_EQ(text("caption"), "100%s mine");
  click({"Go to the best moment"});
  const auto arrives = [&] {
    return eventually([&] { return std::abs(number("time") - 0.255) < 1e-9 && text("progress").empty(); });
  };
  ASSERT_TRUE(arrives());
  EXPECT_EQ(text("playing"), "false");
  EXPECT_EQ(number("count"), 300);
  key("period");
  wait_until_idle();
  EXPECT_GT(number("time"), 0.26);
  click({"Best moment"});
  EXPECT_TRUE(arrives()) << "from the start again";

  click({"preset", "never"});
  wait_until_idle();
  EXPECT_EQ(number("time"), 0);
  key("b");
  ASSERT_TRUE(eventually([&] { return number("progress") > 0; }));
  click({"Stop"});
  wait_until_idle();
  EXPECT_EQ(text("progress"), "");
  EXPECT_GT(number("time"), 0);
  EXPECT_EQ(text("error"), "");
}

TEST_F(RealWindow, UndoesEditsToolsAndAReplacedScene) {
  open("plummer", {"method=direct"}, 500);
  const auto press = [&](const std::string& keys) {
    key(keys);
    wait_until_idle();
  };
  play(3);
  const double time = number("time");
  const double softening = number("softening");
  click({"Advanced"});
  type_into("softening", "0.25");
  drag({{680, 200}, {760, 200}});
  const double azimuth = number("view.azimuth");
  key("2");
  drag({{500, 200}, {540, 220}});
  key("1");
  press("period");
  const double later = number("time");
  ASSERT_EQ(number("count"), 501);
  click({"preset", "figure-eight"});
  ASSERT_TRUE(shows("title", "figure-eight - 3 particles"));

  press("ctrl+z");
  EXPECT_THAT(text("title"), testing::HasSubstr("plummer - 501 particles"));
  EXPECT_EQ(number("time"), later);
  EXPECT_EQ(number("view.azimuth"), azimuth);
  click({"Undo"});
  wait_until_idle();
  EXPECT_EQ(number("count"), 500);
  EXPECT_EQ(number("time"), time);
  EXPECT_EQ(number("softening"), 0.25);
  press("ctrl+z");
  EXPECT_EQ(number("softening"), softening);
  EXPECT_EQ(number("time"), time);
  EXPECT_EQ(number("view.azimuth"), azimuth) << "the camera is no step";

  act_within_a_frame({"key", "ctrl+y", "ctrl+shift+z"});
  wait_until_idle();
  EXPECT_EQ(number("count"), 501);
  EXPECT_EQ(number("time"), later);
  click({"Redo"});
  EXPECT_TRUE(shows("title", "figure-eight"));

  press("ctrl+z");
  press("r");
  press("ctrl+y");
  EXPECT_THAT(text("title"), testing::HasSubstr("plummer - 500 particles")) << "a new step ends the redoing";
  press("ctrl+z");
  EXPECT_EQ(number("time"), later);
  EXPECT_EQ(text("error"), "");
}

TEST_F(RealWindow, RecordsAtTheVideoQualitySetting) {
  std::filesystem::create_directories(scratch.path("CONFIG/sombrero"));
  (void)scratch.write("CONFIG/sombrero/settings.toml", "video_width = 160\nvideo_height = 90\n");
  open("figure-eight");
  click({"Share"});
  drop(scratch.write("ball.toml", fmt::format("particles = 32000\n{}", kQuickBall)));
  ASSERT_TRUE(shows("title", "ball.toml"));
  const double window_count = number("count");
  ASSERT_LT(window_count, 32000);
  act({"key", "period", "period", "period"});
  wait_until_idle();
  click({"End at the moment on show", "video_quality", "high"});
  type_into("frame_time", "0.02");
  EXPECT_THAT(text("video plan"),
              testing::HasSubstr("from the start, with 32000 particles, to 0.03: 3 frames"));
  click({"Record..."});
  answer("film");
  ASSERT_TRUE(shows("notice", "Saved 3 frames"));
  wait_until_idle();
  EXPECT_EQ(video_shape(scratch.path("film.mp4")), "160,90,3");
  EXPECT_EQ(number("count"), window_count);
  EXPECT_EQ(number("steps"), 3) << "the window's own run is back";
  key("ctrl+z");
  wait_until_idle();
  EXPECT_EQ(number("count"), 32000) << "the run that was filmed";
  EXPECT_NEAR(number("time"), 0.03, 1e-12);

  type_into("end_time", "0");
  click({"Record..."});
  answer("none");
  EXPECT_THAT(text("dialog"), testing::HasSubstr("would end before it starts"));
}

}  // namespace
}  // namespace sombrero::test
