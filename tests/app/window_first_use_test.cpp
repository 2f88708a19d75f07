// What a new user meets in the real window: keys on slow frames, units, non-Latin text, and files from other
// programs.

#include "app/real_window.h"
#include "support/damaged_hdf5.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

TEST_F(RealWindow, TakesEveryKeyAndClickOfASlowFrameAndNamesItsUnits) {
  open("figure-eight");
  EXPECT_EQ(text("@particles"), "");
  EXPECT_EQ(text("=Particles"), "3, each one listed");

  key("period");
  click({"Advanced", "method"});
  ASSERT_NE(position_of("tree"), Pixel(0));
  act_within_a_frame({"key", "Escape"});
  EXPECT_EQ(text("@tree"), "");
  EXPECT_THAT(text("title"), HasSubstr("direct on the cpu, paused at step 1"));

  point_at(position_of("Speed"));
  EXPECT_EQ(text("pointed at"), "auto: 1 a frame");
  act_within_a_frame(
      {"click", "--repeat", "2", "--delay", "1", "1", "key", "1", "2", "9", "BackSpace", "Return"});
  EXPECT_EQ(text("pointed at"), "12 a frame");

  drop(scratch.write("gadget.toml",
                     "units = 'gadget'\nparticles = 300\ndt = 0.01\nsoftening = 1\nmethod = "
                     "'blur'\ncloud.mass = 5\ncloud.size = 30\n"));
  ASSERT_TRUE(shows("title", "gadget.toml"));
  key("period");
  EXPECT_TRUE(shows("clock", "t = 0.00978 Gyr"));
  const auto reading_of = [&](const std::string& widget) {
    point_at(position_of(widget));
    return text("pointed at");
  };
  EXPECT_EQ(reading_of("grid"), "auto");
  EXPECT_EQ(reading_of("dt"), "0.00978 Gyr");
  type_into("dt", "0.0489");
  EXPECT_NEAR(number("dt"), 0.05, 1e-12);
  click({"Tools", "Throw"});
  EXPECT_EQ(reading_of("hand.mass"), "1e+10 Msun");
  click({"Attract"});
  EXPECT_THAT(reading_of("hand.strength"), HasSubstr(" km/s"));
  EXPECT_EQ(reading_of("hand.reach"), "15 % of the picture");
}

TEST_F(RealWindow, DrawsNonLatinTextAndSavesPicturesOutsideTheDataFolder) {
  std::filesystem::create_directories(scratch.path("CONFIG/sombrero"));
  (void)scratch.write("CONFIG/sombrero/settings.toml", "picture_width = 480\npicture_height = 270\n");
  open("sombrero-2d", {"view.exposure=1000", "view.radius=3", "view.clock=true"}, 1000);
  key("2");
  const auto is_shaded = [&](Pixel text, Pixel beside) {
    return brightness(text, 12) < 0.7 * brightness(beside, 12);
  };
  EXPECT_TRUE(is_shaded({kCentre.x, 668}, {kCentre.x, 630})) << "the tool's hint";
  EXPECT_TRUE(is_shaded({965, 22}, {965, 60})) << "the clock";
  key("1");

  std::filesystem::create_directory(scratch.path("data"));
  const auto write_scene = [&](const std::string& name) {
    return scratch.write(
        "data/" + name + ".toml",
        fmt::format("particles = 100\nmethod = 'direct'\ngalaxy = [{{name = '{}', disc.mass = 1e10}}]\n"
                    "view = {{colour = 'galaxy', offset = [1e4, 0, 0]}}\n",
                    name));
  };
  // The name at the head of the panel, and a saved picture, whose legend has it.
  const auto look_of = [&](const std::string& name) {
    EXPECT_TRUE(shows("title", name + ".toml"));
    key("p");
    return std::pair(colour({24, 20}, 18), contents(name + ".png"));
  };
  const auto look_of_dropped = [&](const std::string& name) {
    drop(write_scene(name));
    return look_of(name);
  };
  const std::string cyrillic = "\u0410\u0412\u0415";  // of the same shapes as ABE
  write_scene(cyrillic);
  key("o");
  click({"Open"});
  EXPECT_THAT(text("dialog"), HasSubstr("Click a file"));
  click({"data/", cyrillic + ".toml", "Open"});
  const auto russian = look_of(cyrillic);
  EXPECT_FALSE(std::filesystem::exists(scratch.path("data/" + cyrillic + ".png")));
  const auto latin = look_of_dropped("ABE");
  EXPECT_NEAR(russian.first.g, latin.first.g, 1);
  EXPECT_TRUE(russian.second == latin.second);
  const auto dense = look_of_dropped("银河");
  const auto sparse = look_of_dropped("一二");
  EXPECT_GT(dense.first.g, sparse.first.g + 10) << "question marks or boxes would look alike";
  EXPECT_FALSE(dense.second == sparse.second);
}

TEST_F(RealWindow, SurvivesCorruptFilesAndNamesItsOwnControlsInMessages) {
  std::filesystem::create_directories(scratch.path("STATE/sombrero"));
  write_crashing_hdf5(scratch.path("STATE/sombrero/unsaved-1.hdf5"));
  write_crashing_hdf5(scratch.path("bad.hdf5"));
  write_hanging_hdf5(scratch.path("stuck.hdf5"));
  std::filesystem::create_directory(scratch.path("out"));
  write_plain_hdf5(scratch.path("out/snap_0.hdf5"), 7);
  write_crashing_hdf5(scratch.path("out/snap_1.hdf5"));
  open("plummer", {}, 300);
  play(1);
  const std::string title = text("title");
  click({"Recover"});
  EXPECT_TRUE(shows("error", "recovered.hdf5: "));
  drop(scratch.path("bad.hdf5"));
  EXPECT_TRUE(shows("error", "bad.hdf5: "));
  drop(scratch.path("stuck.hdf5"));
  ASSERT_TRUE(
      eventually([&] { return !text("@Stop").empty() || text("error").find("stuck") != std::string::npos; }));
  key("Escape");
  wait_until_idle();
  EXPECT_EQ(text("title"), title);

  key("o");
  click({"out/", "Play this folder"});
  ASSERT_TRUE(shows("title", "out - 2 particles"));
  key("period");
  EXPECT_TRUE(shows("error", "snap_1.hdf5: "));
  EXPECT_EQ(number("time"), 7);

  const std::string table = scratch.write("my --columns.txt", "1 0 0 2\n0 1 0 3\n0 0 1 4\n");
  drop(table);
  EXPECT_TRUE(shows("notice", "my --columns.txt: there is no header"));
  EXPECT_THAT(text("notice"), HasSubstr("the Open dialog's Columns field changes that"));
  key("o");
  click({"my --columns.txt", "Columns"});
  act({"type", "--delay", "1", "x,y,z,mass"});
  click({"Open"});
  wait_until_idle();
  key("2");
  click({"Tools"});
  point_at(position_of("hand.mass"));
  EXPECT_EQ(text("pointed at"), "1.8 N-body units") << "a fifth of the last column's sum";
}

}  // namespace
}  // namespace sombrero::test
