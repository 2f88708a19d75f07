#pragma once

#include <array>
#include <deque>

#include "sombrero/core/vectors.h"

struct GLFWwindow;

namespace sombrero::app {

/// The keys that type no letter, and were pressed in this frame.
struct Commands {
  bool escape = false;
  bool undo = false;
  bool redo = false;
  bool full_screen = false;
};

/// Holds keys, letters and clicks, and hands them to Dear ImGui in order, with a frame for each press and
/// each release. ImGui 1.86 looks only at what is down as a frame begins, so a slow frame would lose taps.
class InputQueue {
 public:
  // For GLFW's callbacks.
  void add_key(int key, int scancode, int action, int modifiers);
  void add_letter(unsigned letter);
  void add_button(int button, int action, int modifiers);
  void move_pointer(glm::dvec2 place) { pointer_ = place; }

  [[nodiscard]] bool is_empty() const { return events_.empty(); }
  /// Call it once a frame, after polling for events and before the backend's NewFrame.
  Commands deliver(GLFWwindow* window);
  /// After that NewFrame, which takes the pointer and the modifiers as they are now.
  void correct_backend() const;

 private:
  struct Event {
    enum class Kind { key, letter, button } kind;
    int code = 0, scancode = 0, action = 0, modifiers = 0;  // GLFW's
    glm::dvec2 place{0};
    bool is_second_click = false;

    /// Letters and Shift go by the handful, or typing would lag.
    [[nodiscard]] bool needs_own_frame() const;
    [[nodiscard]] int modifiers_after() const;
  };

  static Commands commands_of(const Event& key);

  std::deque<Event> events_;
  glm::dvec2 pointer_{0};
  // In seconds. GLFW does not say when an event happened, only that it was since the last poll.
  double polled_at_ = 0;
  double clicked_by_ = -1;
  std::array<bool, 3> buttons_down_{};
  bool has_button_event_ = false;  // in this frame, at:
  glm::dvec2 button_place_{0};
  bool is_hovered_ = false;
  int modifiers_ = 0;  // as of the last event that was handed on
};

}  // namespace sombrero::app
