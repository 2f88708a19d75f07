#include "app/desktop/window.h"

#include <GL/glew.h>

// GLEW has to come before any other OpenGL header.
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include "app/panel/glyphs.h"
#include "app/panel/theme.h"
#include "compute/gl/context.h"
#include "platform/display.h"
#include "sombrero/core/errors.h"

namespace sombrero::app {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description == nullptr ? "no reason given" : description;
}

/// The monitor that contains this point of the desktop, or else the primary one. Null if there is none.
GLFWmonitor* monitor_at(glm::ivec2 point) {
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  for (int i = 0; i < count; ++i) {
    glm::ivec2 corner(0), size(0);
    glfwGetMonitorWorkarea(monitors[i], &corner.x, &corner.y, &size.x, &size.y);
    if (point == glm::clamp(point, corner, corner + size)) return monitors[i];
  }
  return glfwGetPrimaryMonitor();
}

}  // namespace

Window::Library::Library() {
#ifdef GLFW_PLATFORM_X11
  // From 3.4 on GLFW tries Wayland first, which prints an error of its own where there is none.
  if (!platform::has_wayland_display() && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE)
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) {
    throw Failure(
        "there is no display to open the window on ({}). run, bench, forces, render and info work without "
        "one",
        last_glfw_error());
  }
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(int width, int height) {
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // stays in full screen on a projector when it loses focus
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "sombrero");  // the desktop entry's name, which gives it its icon
#endif
  for (const gl::ContextRequest& request : gl::kContextRequests) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, request.major);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, request.minor);
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS,
                   request.reports_resets ? GLFW_LOSE_CONTEXT_ON_RESET : GLFW_NO_ROBUSTNESS);
    visible_ = glfwCreateWindow(width, height, "Sombrero", nullptr, nullptr);
    if (visible_ != nullptr) break;
  }
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  if (visible_ != nullptr) hidden_ = glfwCreateWindow(1, 1, "", nullptr, visible_);
  if (hidden_ == nullptr) {
    throw Failure(
        "the window needs OpenGL 3.3, which this driver does not offer ({}). run, bench, forces and info "
        "work without it",
        last_glfw_error());
  }
  glfwMakeContextCurrent(visible_);
  glfwSwapInterval(1);
  gl::adopt_current_context();

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  glfwSetInputMode(visible_, GLFW_STICKY_KEYS, GLFW_TRUE);  // a tap shorter than a frame still counts
  glfwSetWindowUserPointer(visible_, this);
  glfwSetDropCallback(visible_, [](GLFWwindow* window, int count, const char** paths) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
  });
  ImGui_ImplGlfw_InitForOpenGL(visible_, true);
  ImGui_ImplOpenGL3_Init("#version 330");
  queue_input();
}

void Window::queue_input() {
  static constexpr auto kQueueOf = [](GLFWwindow* window) -> InputQueue& {
    return static_cast<Window*>(glfwGetWindowUserPointer(window))->input_;
  };
  glfwSetKeyCallback(visible_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    kQueueOf(window).add_key(key, scancode, action, modifiers);
  });
  glfwSetCharCallback(
      visible_, [](GLFWwindow* window, unsigned character) { kQueueOf(window).add_character(character); });
  glfwSetMouseButtonCallback(visible_, [](GLFWwindow* window, int button, int action, int modifiers) {
    kQueueOf(window).add_button(button, action, modifiers);
  });
  glfwSetCursorPosCallback(visible_, [](GLFWwindow* window, double x, double y) {
    kQueueOf(window).move_pointer({x, y});
  });
#if IMGUI_VERSION_NUM >= 18900
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // InputQueue already spreads events over frames
#endif
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

float Window::content_scale() const {
  float scale = 1;
  int width = 0;
  glfwGetWindowContentScale(visible_, &scale, nullptr);
  glfwGetWindowSize(visible_, &width, nullptr);
  return scale * static_cast<float>(std::max(width, 1)) / static_cast<float>(std::max(pixels().x, 1));
}

// The scale changes when the window moves to another display, or with the user's setting. The font atlas is
// also rebuilt when text needs new glyphs.
void Window::update_theme() {
  const float scale = content_scale() * interface_scale_;
  if (std::abs(scale - theme_scale_) < 0.02F && !font_lacks_glyphs()) return;
  apply_theme(scale);
  if (std::exchange(theme_scale_, scale) == 0) return;  // the first frame makes the texture
#if IMGUI_VERSION_NUM < 19200
  // Later versions of ImGui rebuild the texture themselves.
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

bool Window::begin_frame(bool is_idle, const std::function<bool(bool)>& must_close) {
  constexpr double kIdleFrameSeconds = 0.25;
  if (!is_idle || ImGui::IsAnyMouseDown() || has_input_waiting()) since_input_ = {};
  if (since_input_.seconds() > 1) {
    const Stopwatch waited;
    glfwWaitEventsTimeout(kIdleFrameSeconds);
    if (waited.seconds() < kIdleFrameSeconds) since_input_ = {};
  }
  glfwPollEvents();
  const auto hidden = [&] {
    return glfwGetWindowAttrib(visible_, GLFW_ICONIFIED) != 0 || pixels().x * pixels().y == 0;
  };
  const auto closing = [&] {
    const bool is_asked = glfwWindowShouldClose(visible_) != 0;
    glfwSetWindowShouldClose(visible_, GLFW_FALSE);
    if (must_close(is_asked)) return true;
    if (is_asked && hidden()) glfwRestoreWindow(visible_);  // so that the close prompt is seen
    return false;
  };
  while (!closing() && hidden()) glfwWaitEventsTimeout(kIdleFrameSeconds);
  if (closing()) return false;
  update_theme();
  ImGui_ImplOpenGL3_NewFrame();
  commands_ = input_.deliver(visible_);
  ImGui_ImplGlfw_NewFrame();
  input_.correct_backend();
  ImGui::NewFrame();
  return true;
}

void Window::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(visible_);
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size(0);
  glfwGetFramebufferSize(visible_, &size.x, &size.y);
  return size;
}

glm::ivec2 Window::size() const {
  glm::ivec2 size(0);
  glfwGetWindowSize(visible_, &size.x, &size.y);
  return glm::round(glm::vec2(size) / content_scale());
}

void Window::set_full_screen(bool on) {
  if (!on && windowed_) {
    glfwSetWindowMonitor(visible_, nullptr, windowed_->x, windowed_->y, windowed_->z, windowed_->w,
                         GLFW_DONT_CARE);
    windowed_.reset();
  } else if (on && !windowed_) {
    glm::ivec2 corner(0), size(0);
    glfwGetWindowPos(visible_, &corner.x, &corner.y);
    glfwGetWindowSize(visible_, &size.x, &size.y);
    GLFWmonitor* const monitor = monitor_at(corner + size / 2);
    const GLFWvidmode* const mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    if (mode == nullptr) return;
    windowed_ = glm::ivec4(corner, size);
    glfwSetWindowMonitor(visible_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
  }
}

studio::Steering Window::steering() const {
  const auto axis = [&](int less, int more) {
    return glfwGetKey(visible_, more) - glfwGetKey(visible_, less);
  };
  return {{axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_Q, GLFW_KEY_E), axis(GLFW_KEY_S, GLFW_KEY_W)},
          {axis(GLFW_KEY_LEFT, GLFW_KEY_RIGHT), axis(GLFW_KEY_DOWN, GLFW_KEY_UP)}};
}

void Window::set_title(const std::string& title) {
  if (title != std::exchange(title_, title)) glfwSetWindowTitle(visible_, title.c_str());
}

void Window::take_shared_context() const {
  glfwMakeContextCurrent(hidden_);
  gl::adopt_current_context();
}

void Window::release_context() { glfwMakeContextCurrent(nullptr); }

}  // namespace sombrero::app
