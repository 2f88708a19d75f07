#include "sombrero/app/window.h"

#include <GL/glew.h>

// GLEW has to come before any other OpenGL header.
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include "sombrero/app/theme.h"
#include "sombrero/core/errors.h"
#include "sombrero/gl/context.h"

namespace sombrero::app {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description == nullptr ? "no reason given" : description;
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_FALSE) {
    throw Failure(
        "there is no display to open the window on ({}). run, bench, forces, render and info work without "
        "one",
        last_glfw_error());
  }
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(int width, int height) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  visible_ = glfwCreateWindow(width, height, "Sombrero", nullptr, nullptr);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  if (visible_ != nullptr) hidden_ = glfwCreateWindow(1, 1, "", nullptr, visible_);
  if (hidden_ == nullptr) {
    throw Failure(
        "the window needs OpenGL 4.3, which this driver does not offer ({}). run, bench, forces and info "
        "work without it",
        last_glfw_error());
  }
  glfwMakeContextCurrent(visible_);
  glfwSwapInterval(1);
  gl::adopt_current_context();

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  float scale = 1;
  glfwGetWindowContentScale(visible_, &scale, nullptr);
  // Where the framebuffer is denser than the window's own units, ImGui already scales by that much.
  glfwGetWindowSize(visible_, &width, &height);
  apply_theme(scale * static_cast<float>(width) / static_cast<float>(std::max(pixels().x, 1)));
  ImGui_ImplGlfw_InitForOpenGL(visible_, true);
  ImGui_ImplOpenGL3_Init("#version 430");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

bool Window::begin_frame() {
  glfwPollEvents();
  const auto hidden = [&] {
    return glfwGetWindowAttrib(visible_, GLFW_ICONIFIED) != 0 || pixels().x * pixels().y == 0;
  };
  while (glfwWindowShouldClose(visible_) == 0 && hidden()) glfwWaitEvents();
  if (glfwWindowShouldClose(visible_) != 0) return false;
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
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

void Window::set_title(const std::string& title) {
  if (title != std::exchange(title_, title)) glfwSetWindowTitle(visible_, title.c_str());
}

void Window::take_shared_context() const {
  glfwMakeContextCurrent(hidden_);
  gl::adopt_current_context();
}

void Window::release_context() { glfwMakeContextCurrent(nullptr); }

}  // namespace sombrero::app
