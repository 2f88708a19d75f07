#pragma once

#include <map>

#include "sombrero/core/image.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {

/// Drives the real window on its own X display, with pointer and key events. It reads the state and the
/// widgets' positions from the window's script report, and what is drawn from the screen.
class RealWindow : public testing::Test {
 protected:
  using Words = std::vector<std::string>;
  using Pixel = glm::ivec2;
  static constexpr Pixel kScreen{1000, 720};
  static constexpr Pixel kCentre{672, 360};  // of the picture beside the panel

  void SetUp() override;
  void TearDown() override;

  /// Opens a scene paused at step 0, with the hint closed. `settings` are written as key=value.
  void open(const std::string& scene, const Words& settings = {}, int particles = 3000);
  /// Starts the program with only these arguments.
  void launch(const Words& arguments);
  Outcome kill(int signal);
  Outcome wait_for_exit() { return std::exchange(program_, nullptr)->wait(); }

  /// A value from the latest frame's report, or empty if there is none. Lines with the same name are joined.
  std::string text(const std::string& name);
  double number(const std::string& name) { return std::stod(text(name)); }
  Vec3 vector(const std::string& name);
  testing::AssertionResult shows(const std::string& name, const std::string& part);
  /// Plays for at least this many steps, and pauses.
  void play(int steps);

  // Each of these returns when frames have shown its effect.
  void act(const Words& xdotool_words);
  /// The same, with the program stopped meanwhile, so that all the events arrive within one slow frame.
  void act_within_a_frame(const Words& xdotool_words);
  void key(const std::string& name) { act({"key", name}); }
  void point_at(Pixel pixel);
  void click_at(Pixel pixel);
  /// Scrolls to each widget if it has to.
  void click(const Words& widgets);
  void type_into(const std::string& widget, const std::string& value);
  void drag(const std::vector<Pixel>& path, int button = 1);
  /// Answers the file dialog with this name in the scratch folder.
  void answer(const std::string& name);
  /// Drags a file onto the window.
  void drop(const std::string& path);
  void wait_until_idle();

  Pixel position_of(const std::string& widget);
  /// The mean colour of a square of the screen, from 0 to 255.
  Vec3 colour(Pixel centre, int side);
  double brightness(Pixel centre, int side) { return colour(centre, side).g; }
  /// The contents of a file in the scratch folder, once it exists.
  std::string contents(const std::string& name);
  std::string xdotool(Words words);

  Scratch scratch;
  std::string display;
  Words environment;  // NAME=value, for the program

 private:
  void wait_for_frames(int count);
  void wait_for_effect();

  Process server_{{"Xvfb", "-displayfd", "1", "-screen", "0", fmt::format("{}x{}x24", kScreen.x, kScreen.y),
                   "-nolisten", "tcp", "-noreset", "-fbdir", scratch.path("")}};
  std::unique_ptr<Process> program_;
};

}  // namespace sombrero::test
