#include "app/real_window.h"

#include <csignal>
#include <sstream>

#include "app/x_client.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/files.h"

namespace sombrero::test {
namespace {

/// Ends the test, from any depth of helpers.
void require(bool condition, const std::string& what) {
  if (!condition) throw Failure("gave up waiting for {}", what);
}

}  // namespace

void RealWindow::SetUp() {
  ASSERT_TRUE(eventually([&] { return server_.peek().out.ends_with('\n'); })) << server_.peek().err;
  display = fmt::format(":{}", std::stoi(server_.peek().out));
}

void RealWindow::TearDown() {
  if (program_) {
    EXPECT_EQ(program_->peek().err, "");
  }
}

Outcome RealWindow::kill(int signal) {
  program_->signal(signal);
  return wait_for_exit();
}

void RealWindow::launch(const Words& arguments) {
  std::filesystem::remove(scratch.path("report"));
  Words words = {"env",
                 "-u",
                 "WAYLAND_DISPLAY",
                 "-C",
                 scratch.path(""),
                 "DISPLAY=" + display,
                 "SOMBRERO_REPORT=" + scratch.path("report")};
  for (const char* folder : {"CONFIG", "DATA", "STATE"})
    words.push_back(fmt::format("XDG_{}_HOME={}", folder, scratch.path(folder)));
  words.insert(words.end(), environment.begin(), environment.end());
  words.push_back(sombrero_path());
  words.insert(words.end(), arguments.begin(), arguments.end());
  program_ = std::make_unique<Process>(words);
  require(eventually([&] { return !text("title").empty() || !program_->peek().err.empty(); }) &&
              !text("title").empty(),
          "the window");
  act({"search", "--name", "Sombrero", "windowmove", "0", "0", "windowfocus"});
}

void RealWindow::open(const std::string& scene, const Words& settings, int particles) {
  Words arguments = {scene, "--particles", std::to_string(particles), "--size",
                     fmt::format("{}x{}", kScreen.x, kScreen.y)};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  launch(arguments);
  act({"key", "space", "r"});
  click({"Got it"});
  wait_until_idle();
}

std::string RealWindow::text(const std::string& name) {
  if (!std::filesystem::exists(scratch.path("report"))) return "";
  std::istringstream lines(io::read_file(scratch.path("report")));
  std::string values;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(name + '\t')) values += (values.empty() ? "" : "|") + line.substr(name.size() + 1);
  }
  return values;
}

Vec3 RealWindow::vector(const std::string& name) {
  Vec3 value(0);
  assign(Setting{name, &value}, text(name));
  return value;
}

testing::AssertionResult RealWindow::shows(const std::string& name, const std::string& part) {
  if (eventually([&] { return text(name).find(part) != std::string::npos; }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << name << " is '" << text(name) << "'. " << text("error");
}

void RealWindow::play(int steps) {
  const double goal = number("steps") + steps;
  key("space");
  require(eventually([&] { return number("steps") >= goal; }), "the steps");
  key("space");
  wait_until_idle();
}

std::string RealWindow::xdotool(Words words) {
  words.insert(words.begin(), {"env", "DISPLAY=" + display, "xdotool"});
  return Process(words).wait().out;
}

void RealWindow::wait_for_frames(int count) {
  const double goal = number("frame") + count;
  require(eventually([&] { return number("frame") >= goal; }), "a frame");
}

void RealWindow::wait_until_idle() {
  require(eventually([&] { return text("busy") == "false"; }), "the runner");
  wait_for_frames(2);
}

// One frame may be under way, the next sees the events, and one after the last of those shows what they did.
void RealWindow::wait_for_effect() {
  wait_for_frames(2);
  require(eventually([&] { return text("input waiting") == "false"; }), "the input");
  wait_for_frames(1);
}

void RealWindow::act(const Words& xdotool_words) {
  xdotool(xdotool_words);
  wait_for_effect();
}

void RealWindow::act_within_a_frame(const Words& xdotool_words) {
  program_->signal(SIGSTOP);
  xdotool(xdotool_words);
  program_->signal(SIGCONT);
  wait_for_effect();
}

void RealWindow::drop(const std::string& path) {
  drop_file(display, std::stoul(xdotool({"search", "--name", "Sombrero"})), path);
  wait_for_effect();
}

void RealWindow::point_at(Pixel pixel) {
  act({"mousemove", std::to_string(pixel.x), std::to_string(pixel.y)});
}

void RealWindow::click_at(Pixel pixel) {
  point_at(pixel);
  act({"click", "1"});
  wait_for_frames(1);
}

RealWindow::Pixel RealWindow::position_of(const std::string& widget) {
  if (text("@" + widget).empty()) wait_for_frames(3);
  // Scrolls down the panel, then back up. The pointer is over the labels, where no widget captures the wheel.
  for (int turn = 0; text("@" + widget).empty(); ++turn) {
    require(turn < 16, widget);
    act({"mousemove", "30", "400", "click", "--repeat", "3", "--delay", "1", turn < 8 ? "5" : "4"});
  }
  Pixel position(0);
  std::istringstream(text("@" + widget)) >> position.x >> position.y;
  return position;
}

void RealWindow::click(const Words& widgets) {
  for (const std::string& widget : widgets) click_at(position_of(widget));
}

void RealWindow::type_into(const std::string& widget, const std::string& value) {
  const Pixel position = position_of(widget);
  act({"keydown", "ctrl"});
  click_at(position);
  act({"keyup", "ctrl"});
  act({"type", "--delay", "1", "--", value});
  key("Return");
  wait_until_idle();
}

void RealWindow::drag(const std::vector<Pixel>& path, int button) {
  point_at(path.front());
  act({"mousedown", std::to_string(button)});
  for (std::size_t i = 1; i < path.size(); ++i) point_at(path[i]);
  act({"mouseup", std::to_string(button)});
  wait_until_idle();
}

void RealWindow::answer(const std::string& name) {
  act({"type", "--delay", "1", "--", name});
  click({text("@Open").empty() ? "Save" : "Open"});
}

// Xvfb's memory-mapped dump ends with the pixels, as blue, green, red and a spare byte.
Vec3 RealWindow::colour(Pixel centre, int side) {
  const std::string dump = io::read_file(scratch.path("Xvfb_screen0"));
  const std::size_t start = dump.size() - std::size_t{4} * kScreen.x * kScreen.y;
  Vec3 sum(0);
  for (int i = 0; i < side * side; ++i) {
    const Pixel at = centre - side / 2 + Pixel(i % side, i / side);
    for (int channel = 0; channel < 3; ++channel)
      sum[channel] += static_cast<unsigned char>(dump[start + 4 * (at.y * kScreen.x + at.x) + 2 - channel]);
  }
  return sum / static_cast<double>(side * side);
}

std::string RealWindow::contents(const std::string& name) {
  require(eventually([&] { return std::filesystem::exists(scratch.path(name)); }), name);
  return io::read_file(scratch.path(name));
}

}  // namespace sombrero::test
