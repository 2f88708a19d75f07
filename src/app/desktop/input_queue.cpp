#include "app/desktop/input_queue.h"

#include <GL/glew.h>

// GLEW has to come before any other OpenGL header.
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <cfloat>
#include <utility>

namespace sombrero::app {

bool InputQueue::Event::needs_own_frame() const {
  if (kind != Kind::key) return kind == Kind::button;
  const bool is_printable = code < GLFW_KEY_ESCAPE || (code >= GLFW_KEY_KP_0 && code < GLFW_KEY_KP_ENTER);
  return is_printable ? (modifiers & GLFW_MOD_CONTROL) != 0 : code < GLFW_KEY_LEFT_SHIFT;
}

// X11 reports the modifiers as they were before the event.
int InputQueue::Event::modifiers_after() const {
  if (kind != Kind::key || code < GLFW_KEY_LEFT_SHIFT || code > GLFW_KEY_RIGHT_SUPER) return modifiers;
  const int modifier = GLFW_MOD_SHIFT << (code - GLFW_KEY_LEFT_SHIFT) % 4;
  return action == GLFW_PRESS ? modifiers | modifier : modifiers & ~modifier;
}

void InputQueue::add_key(int key, int scancode, int action, int modifiers) {
  if (action != GLFW_REPEAT) events_.push_back({Event::Kind::key, key, scancode, action, modifiers});
}

void InputQueue::add_character(unsigned character) {
  events_.push_back({Event::Kind::character, static_cast<int>(character)});
}

void InputQueue::add_button(int button, int action, int modifiers) {
  constexpr double kDoubleClick = 0.3;  // seconds
  if (std::cmp_greater_equal(button, buttons_down_.size())) return;
  const bool is_second =
      action == GLFW_PRESS && polled_at_ - std::exchange(last_click_time_, glfwGetTime()) < kDoubleClick;
  events_.push_back({Event::Kind::button, button, 0, action, modifiers, pointer_, is_second});
}

// Z and Y follow the keyboard's layout, or their physical positions if the layout has no Latin letters.
Commands InputQueue::commands_of(const Event& key) {
  if (key.action != GLFW_PRESS) return {};
  if ((key.modifiers & GLFW_MOD_CONTROL) == 0)
    return {.escape = key.code == GLFW_KEY_ESCAPE, .full_screen = key.code == GLFW_KEY_F11};
  const char* const name = glfwGetKeyName(key.code, key.scancode);
  const int layout_key =
      name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? name[0] - 'a' + GLFW_KEY_A : key.code;
  const bool shifted = (key.modifiers & GLFW_MOD_SHIFT) != 0;
  return {.undo = layout_key == GLFW_KEY_Z && !shifted,
          .redo = layout_key == (shifted ? GLFW_KEY_Z : GLFW_KEY_Y)};
}

Commands InputQueue::deliver(GLFWwindow* window) {
  polled_at_ = glfwGetTime();
  glfwGetCursorPos(window, &pointer_.x, &pointer_.y);
  is_hovered_ = glfwGetWindowAttrib(window, GLFW_HOVERED) != 0;
  has_button_event_ = false;
  for (bool has_typed = false; !events_.empty();) {
    const Event event = events_.front();
    if (has_typed && event.needs_own_frame()) break;
    events_.pop_front();
    if (event.kind != Event::Kind::character) modifiers_ = event.modifiers_after();
    if (event.kind == Event::Kind::character) {
      ImGui_ImplGlfw_CharCallback(window, event.code);
      has_typed = true;
    } else if (event.kind == Event::Kind::key) {
      ImGui_ImplGlfw_KeyCallback(window, event.code, event.scancode, event.action, event.modifiers);
      if (event.needs_own_frame()) return commands_of(event);
    } else {
      // ImGui would measure the time between the frames that carry the clicks.
      if (event.action == GLFW_PRESS)
        ImGui::GetIO().MouseDoubleClickTime = event.is_second_click ? FLT_MAX : 0;
      ImGui_ImplGlfw_MouseButtonCallback(window, event.code, event.action, event.modifiers);
      buttons_down_[event.code] = event.action == GLFW_PRESS;
      has_button_event_ = true;
      button_position_ = event.position;
      break;
    }
  }
  return {};
}

void InputQueue::correct_backend() const {
  ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 position = has_button_event_ ? button_position_ : pointer_;
#if IMGUI_VERSION_NUM < 18900
  for (std::size_t button = 0; button < buttons_down_.size(); ++button)
    io.MouseDown[button] = buttons_down_[button];
  if (has_button_event_) io.MousePos = {position.x, position.y};
#else
  if (has_button_event_ || is_hovered_ || ImGui::IsAnyMouseDown())
    io.AddMousePosEvent(position.x, position.y);
  io.AddKeyEvent(ImGuiMod_Ctrl, (modifiers_ & GLFW_MOD_CONTROL) != 0);
  io.AddKeyEvent(ImGuiMod_Shift, (modifiers_ & GLFW_MOD_SHIFT) != 0);
#endif
}

}  // namespace sombrero::app
