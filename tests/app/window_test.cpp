// Drives the real window, on a display of its own, by pointer and keys. Its title tells what is running.

#include "sombrero/io/files.h"
#include "sombrero/io/scene_file.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

// The panel's layout, in pixels.
constexpr int kRowPitch = 25;
constexpr int kListPitch = 19;
enum Row { kPreset, kTransport, kSpeed, kMethod, kDevice, kIntegrator, kSpace, kParticles };
constexpr int y_of(Row row) { return 20 + kRowPitch * row; }

class RealWindow : public testing::Test {
 protected:
  void open(const std::string& scene) {
    ASSERT_TRUE(eventually([&] { return server_.peek().out.ends_with('\n'); })) << server_.peek().err;
    display_ = "DISPLAY=:" + std::to_string(std::stoi(server_.peek().out));
    program_ = std::make_unique<Process>(std::vector<std::string>{"env", "-u", "WAYLAND_DISPLAY", display_,
                                                                  sombrero_path(), scene, "--particles",
                                                                  "3000", "--size", "800x600"});
    ASSERT_TRUE(shows(scene));
    xdotool({"search", "--name", "Sombrero", "windowmove", "0", "0", "windowfocus"});
  }

  void TearDown() override {
    if (program_) {
      EXPECT_EQ(program_->peek().err, "");
    }
  }

  std::string xdotool(std::vector<std::string> words) {
    words.insert(words.begin(), {"env", display_, "xdotool"});
    return Process(words).wait().out;
  }

  testing::AssertionResult shows(const std::string& text) {
    std::string title;
    if (eventually([&] {
          return (title = xdotool({"search", "--name", "Sombrero", "getwindowname"})).find(text) !=
                 std::string::npos;
        })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the title is " << title << program_->peek().err;
  }

  /// Dear ImGui looks at the pointer once a frame, so each action waits for frames to pass. A full stop
  /// takes a step, which shows in the title when a frame has seen it.
  void settle() {
    for (int frame = 0; frame < 2; ++frame) {
      const std::string before = xdotool({"search", "--name", "Sombrero", "getwindowname"});
      xdotool({"key", "period"});
      ASSERT_TRUE(eventually([&] {
        return xdotool({"search", "--name", "Sombrero", "getwindowname"}) != before;
      }));
    }
  }

  void act(const std::vector<std::string>& words) {
    xdotool(words);
    settle();
  }
  void point_at(int x, int y) { act({"mousemove", std::to_string(x), std::to_string(y)}); }
  void click(int x, int y) {
    point_at(x, y);
    act({"mousedown", "1"});
    act({"mouseup", "1"});
  }
  void choose(Row row, int entry) {
    click(200, y_of(row));
    click(200, y_of(row) + 28 + kListPitch * entry);
  }

  /// The mean green of a square of the screen, from Xvfb's memory-mapped dump, which ends with the pixels.
  double brightness(int x, int y, int side) {
    const std::string dump = io::read_file(scratch_.path("Xvfb_screen0"));
    const std::size_t start = dump.size() - std::size_t{4} * 800 * 600;
    double sum = 0;
    for (int i = 0; i < side * side; ++i)
      sum += static_cast<unsigned char>(dump[start + 4 * ((y + i / side) * 800 + x + i % side) + 1]);
    return sum / (side * side);
  }

 private:
  Scratch scratch_;
  Process server_{{"Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset",
                   "-fbdir", scratch_.path("")}};
  std::string display_;
  std::unique_ptr<Process> program_;
};

TEST_F(RealWindow, SwitchesMethodDeviceSpaceAndPreset) {
  ASSERT_NO_FATAL_FAILURE(open("sombrero-3d"));
  ASSERT_TRUE(shows("3000 particles in 3D, blur on the cpu"));
  choose(kMethod, 0);
  ASSERT_TRUE(shows("direct on the cpu"));
  choose(kDevice, 2);
  ASSERT_TRUE(shows("direct on the gpu"));
  EXPECT_GT(brightness(553, 296, 8), 180) << "the bulge, drawn from the solver's own buffer";
  click(137, y_of(kSpace));
  ASSERT_TRUE(shows("in 2D, direct on the gpu"));
  const std::vector<std::string> names = io::preset_names();
  choose(kPreset, static_cast<int>(std::ranges::find(names, "periodic-universe") - names.begin()));
  ASSERT_TRUE(shows("periodic-universe - 10000 particles in 2D, blur on the gpu"));
  xdotool({"key", "r"});
  EXPECT_TRUE(shows("paused at step 0"));
}

TEST_F(RealWindow, OrbitsZoomsAndPans) {
  ASSERT_NO_FATAL_FAILURE(open("sombrero-3d"));
  point_at(560, 100);
  const double above_the_disc = brightness(540, 130, 40);
  act({"mousedown", "1"});
  point_at(560, 400);
  act({"mouseup", "1"});
  const double face_on = brightness(540, 130, 40);
  EXPECT_GT(face_on, 1.15 * above_the_disc);
  act({"click", "--repeat", "8", "5"});
  EXPECT_LT(brightness(540, 130, 40), face_on / 2);
  act({"mousedown", "3"});
  point_at(560, 250);
  act({"mouseup", "3"});
  EXPECT_GT(brightness(553, 146, 8), 150);
}

}  // namespace
}  // namespace sombrero::test
