#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/desktop/input_queue.h"
#include "sombrero/core/progress.h"
#include "studio/tools/fly_camera.h"

struct GLFWwindow;

namespace sombrero::app {

/// The GLFW window with Dear ImGui in it, and a hidden second context that shares its buffers.
class Window {
 public:
  /// Throws Failure if there is no display or no OpenGL 3.3.
  Window(int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Polls events and starts an ImGui frame. It blocks while the window is minimised. Returns false once
  /// `must_close` returns true; its argument says whether the user has just asked to close. When `is_idle`,
  /// and after a second without input, frames come only a few times per second.
  bool begin_frame(bool is_idle, const std::function<bool(bool is_asked)>& must_close);
  /// Draws ImGui over the picture and shows both.
  void end_frame();

  [[nodiscard]] glm::ivec2 pixels() const;
  /// In the units that the constructor takes.
  [[nodiscard]] glm::ivec2 size() const;
  [[nodiscard]] bool is_full_screen() const { return windowed_.has_value(); }
  /// On the monitor that holds the window's middle.
  void set_full_screen(bool on);
  /// Multiplies the display's own scale, from the next frame on.
  void set_interface_scale(double scale) { interface_scale_ = static_cast<float>(scale); }
  /// The state of the WASD, Q, E and arrow keys, by their physical positions on the keyboard.
  [[nodiscard]] studio::Steering steering() const;
  [[nodiscard]] const Commands& commands() const { return commands_; }
  /// Whether keys or clicks are waiting for their frames.
  [[nodiscard]] bool has_input_waiting() const { return !input_.is_empty(); }
  std::vector<std::string> take_dropped_files() { return std::exchange(dropped_, {}); }
  void set_title(const std::string& title);

  // The shared context is for one other thread, which must release it before the window is destroyed.
  void take_shared_context() const;
  static void release_context();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();  // also destroys the windows
  };

  /// The display's pixels per unit of the constructor's size, without the scaling that ImGui applies itself.
  [[nodiscard]] float content_scale() const;
  void update_theme();
  /// Replaces the ImGui backend's GLFW callbacks with ones that queue the events. The queue calls the backend
  /// later.
  void queue_input();

  Library library_;
  GLFWwindow* visible_ = nullptr;
  GLFWwindow* hidden_ = nullptr;
  std::optional<glm::ivec4> windowed_;  // in full screen, the position and size to go back to
  std::string title_;
  float interface_scale_ = 1;
  float theme_scale_ = 0;
  Stopwatch since_input_;
  std::vector<std::string> dropped_;
  InputQueue input_;
  Commands commands_;
};

}  // namespace sombrero::app
