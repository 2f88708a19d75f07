#pragma once

#include <array>
#include <deque>

#include "sombrero/core/vectors.h"

struct GLFWwindow;

namespace sombrero::app {

/// The non-character keys that were pressed in this frame.
struct Commands {
  bool escape = false;
  bool undo = false;
  bool redo = false;
  bool full_screen = false;
};

/// Queues keys, characters and clicks, and passes them to Dear ImGui in order, with one frame for each press
/// and each release. ImGui 1.86 polls the input state only as a frame begins, so a slow frame would lose
/// short presses.
class InputQueue {
 public:
  // For GLFW's callbacks.
  void add_key(int key, int scancode, int action, int modifiers);
  void add_character(unsigned character);
  void add_button(int button, int action, int modifiers);
  void move_pointer(glm::dvec2 position) { pointer_ = position; }

  [[nodiscard]] bool is_empty() const { return events_.empty(); }
  /// Call it once a frame, after polling for events and before the backend's NewFrame.
  Commands deliver(GLFWwindow* window);
  /// Call it after the backend's NewFrame, which overwrites the pointer and modifiers with their current
  /// state.
  void correct_backend() const;

 private:
  struct Event {
    enum class Kind { key, character, button } kind;
    int code = 0, scancode = 0, action = 0, modifiers = 0;  // GLFW's
    glm::dvec2 position{0};
    bool is_second_click = false;

    /// False for characters and modifiers. Several of those are delivered per frame, or typing would lag.
    [[nodiscard]] bool needs_own_frame() const;
    [[nodiscard]] int modifiers_after() const;
  };

  static Commands commands_of(const Event& key);

  std::deque<Event> events_;
  glm::dvec2 pointer_{0};
  // In seconds. GLFW does not say when an event happened, only that it was since the last poll.
  double polled_at_ = 0;
  double last_click_time_ = -1;
  std::array<bool, 3> buttons_down_{};
  bool has_button_event_ = false;  // whether this frame has a button event, at `button_position_`
  glm::dvec2 button_position_{0};
  bool is_hovered_ = false;
  int modifiers_ = 0;  // as of the last delivered event
};

}  // namespace sombrero::app
