// Editing, opening and sharing, in the real window.

#include <csignal>

#include "app/real_window.h"
#include "app/x_client.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "support/pictures.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;

TEST_F(RealWindow, EditsGalaxiesAndSavesAPreset) {
  open("sombrero-3d");
  click({"Scene", "Galaxy 1: M104", "galaxy.1.disc"});
  point_at(position_of("galaxy.1.disc.mass"));
  EXPECT_THAT(text("tooltip"), HasSubstr("(Msun)"));
  type_into("galaxy.1.disc.mass", "5e10");
  EXPECT_EQ(number("galaxy.1.disc.mass"), 5e10);
  click({"galaxy.1.disc", "galaxy.1.halo"});
  point_at(position_of("galaxy.1.halo.mass"));
  EXPECT_THAT(text("pointed at"), testing::MatchesRegex("1[.][0-9]+e[+]12 Msun"));
  type_into("galaxy.1.halo.virial_mass", "2e12");
  click({"galaxy.1.halo.profile", "nfw"});
  type_into("galaxy.1.halo.mass", "9e11");
  EXPECT_EQ(
      number("galaxy.1.halo.mass") + number("galaxy.1.halo.virial_mass") + number("galaxy.1.halo.speed"),
      9e11);
  click({"galaxy.1.halo", "galaxy.1.disc", "Duplicate"});
  wait_until_idle();
  click({"reset galaxy.1.disc.mass"});
  wait_until_idle();
  click({"Galaxy 1: M104", "Add a galaxy"});
  wait_until_idle();
  EXPECT_EQ(number("galaxy.1.disc.mass"), 4.5e10);
  EXPECT_EQ(number("galaxy.2.disc.mass"), 5e10);
  EXPECT_GT(vector("galaxy.3.position").x, vector("galaxy.2.position").x);
  click({"Galaxy 1: M104", "Remove"});
  wait_until_idle();
  click({"Make the halos live"});
  wait_until_idle();
  EXPECT_EQ(text("galaxy.1.halo.mode"), "live");
  click({"Preset name"});
  act({"type", "my pair"});
  click({"Save as a preset"});
  const Scene saved = io::parse_scene(contents("DATA/sombrero/presets/my pair.toml"), "saved");
  ASSERT_EQ(saved.galaxies.size(), 2U);
  EXPECT_EQ(saved.galaxies[0].disc.mass, 5e10);
  EXPECT_EQ(text("error"), "");

  const auto command = [&](const std::string& name, const std::string& argument) {
    return Process({"env", "XDG_DATA_HOME=" + scratch.path("DATA"), sombrero_path(), name, argument})
        .wait()
        .out;
  };
  EXPECT_THAT(command("presets", "--json"), HasSubstr("my pair"));
  EXPECT_THAT(command("info", "my pair"), HasSubstr("3000 in 3D"));

  click({"preset", "figure-eight"});
  ASSERT_TRUE(shows("title", "figure-eight - 3 particles"));
  click({"preset", "my pair"});
  EXPECT_TRUE(shows("title", "my pair"));
  EXPECT_EQ(number("galaxy.1.disc.mass"), 5e10);
}

TEST_F(RealWindow, RefusesTooManyParticlesAndLosesNothing) {
  open("plummer");
  play(2);
  const std::string title = text("title");
  type_into("particles", "2000000000");
  EXPECT_TRUE(shows("error", "memory"));
  EXPECT_EQ(text("title"), title);
  EXPECT_EQ(number("particles"), 3000);
}

TEST_F(RealWindow, OpensFilesByDialogAndByDropping) {
  open("plummer");
  std::filesystem::create_directory(scratch.path("folder"));
  const std::string pair =
      scratch.write("folder/pair.csv", "mass,x,y,z,vx,vy,vz\n1,-1,0,0,0,-0.5,0\n1,1,0,0,0,0.5,0\n");
  key("o");
  click({"folder/", "pair.csv", "Open"});
  ASSERT_TRUE(shows("title", pair + " - 2 particles"));

  const unsigned long window = std::stoul(xdotool({"search", "--name", "Sombrero"}));
  drop_file(display, window, scratch.write("bad.toml", "particels = 5\n"));
  EXPECT_TRUE(shows("error", "bad.toml:1"));
  EXPECT_THAT(text("title"), HasSubstr("pair.csv"));
  drop_file(
      display, window,
      scratch.write("ball.toml", "units = 'n-body'\nparticles = 700\ncloud.mass = 1\nview.exposure = 3\n"));
  EXPECT_TRUE(shows("title", "ball.toml - 700 particles"));
  EXPECT_EQ(number("view.exposure"), 3);
}

TEST_F(RealWindow, SavesARunAndRecoversOneAfterACrashOrASignal) {
  open("sombrero-3d", {"method=direct", "view.exposure=2.5"});
  play(3);
  const double time = number("time");
  click({"Scene", "Save run..."});
  answer("mine");
  ASSERT_TRUE(shows("notice", "mine.hdf5"));
  EXPECT_EQ(open_source(scratch.path("mine.hdf5")).particles->time, time);

  ASSERT_TRUE(eventually([&] {
    return std::ranges::any_of(
        std::filesystem::directory_iterator(scratch.path("STATE/sombrero")), [&](const auto& entry) {
          return entry.path().extension() == ".hdf5" && open_source(entry.path()).particles->time == time;
        });
  }));
  kill(SIGKILL);
  const auto recover = [&] {
    launch({"figure-eight", "--size", "1000x720"});
    key("space");
    click({"Recover"});
    EXPECT_TRUE(shows("title", "sombrero-3d - 3000 particles"));
  };
  recover();
  EXPECT_EQ(number("time"), time);
  EXPECT_EQ(number("view.exposure"), 2.5);

  play(2);
  const double later = number("time");
  EXPECT_THAT(kill(SIGTERM).err, HasSubstr("the next window offers it"));
  recover();
  EXPECT_EQ(number("time"), later);
  click({"Scene", "Make new ones from its scene"});
  wait_until_idle();
  EXPECT_TRUE(shows("title", "sombrero-3d - 3000 particles"));
  EXPECT_EQ(number("time"), 0);
}

TEST_F(RealWindow, WarnsOfDriftAndRefusesAnUnsupportedExtension) {
  open("plummer", {"method=direct", "integrator=euler", "dt=0.1"}, 200);
  EXPECT_EQ(text("warning"), "");
  play(5);
  EXPECT_TRUE(shows("warning", "energy has drifted by +"));
  click({"Scene", "Save run..."});
  answer("mine.npy");
  EXPECT_TRUE(shows("dialog", "mine.npy"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("mine.npy")));
}

TEST_F(RealWindow, PlaysASeriesBackAndSimulatesFromAnyOfIt) {
  std::filesystem::create_directory(scratch.path("out"));
  for (int k = 0; k < 4; ++k)
    (void)scratch.write(fmt::format("out/snap_{:03}.csv", k),
                        fmt::format("# time = {}\nmass,x,y,z\n1,-1,{},0\n1,1,0,0\n", 10 * k, k));
  launch({"out", "--size", "1000x720"});
  ASSERT_TRUE(eventually([&] { return number("time") == 30; }));
  click({"Got it"});
  const Pixel slider = position_of("timeline");
  drag({slider, {0, slider.y}});
  EXPECT_EQ(number("time"), 0);
  key("period");
  wait_until_idle();
  EXPECT_EQ(number("time"), 10);
  click({"Play the files"});
  wait_until_idle();
  key("period");
  wait_until_idle();
  EXPECT_EQ(number("time"), 10 + number("dt"));
}

TEST_F(RealWindow, SavesScreenshotsAndAVideo) {
  open("sombrero-3d", {"method=central"});
  click({"Share"});
  type_into("picture_width", "2300");
  type_into("picture_height", "300");
  key("p");
  EXPECT_EQ(png_size(contents("sombrero-3d.png")), Pixel(2300, 300));
  const std::string precious = scratch.write("mine.png", "precious");
  click({"Save a screenshot..."});
  answer("mine");
  EXPECT_THAT(text("dialog"), HasSubstr("mine.png exists"));
  EXPECT_EQ(contents("mine.png"), "precious");
  click({"Save"});
  EXPECT_TRUE(eventually([&] { return png_size(contents("mine.png")).x == 2300; }));

  type_into("video_width", "160");
  type_into("video_height", "90");
  type_into("frame_time", "1");
  type_into("orbit", "30");
  click({"Record..."});
  answer("film.mp4");
  ASSERT_TRUE(eventually([&] { return number("recorded") >= 5; }));
  click({"Stop and save"});
  wait_until_idle();
  // Each frame requests the interval after it: one unit of time, and one degree.
  const int frames = static_cast<int>(std::lround(number("time")));
  EXPECT_NEAR(number("time"), frames, 1e-9);
  EXPECT_NEAR(number("view.azimuth"), frames, 1e-9);
  EXPECT_EQ(video_shape(scratch.path("film.mp4")), fmt::format("160,90,{}", frames));
}

}  // namespace
}  // namespace sombrero::test
