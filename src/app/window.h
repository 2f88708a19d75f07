#pragma once

#include <memory>
#include <string>

#include "sombrero/core/vectors.h"

struct GLFWwindow;

namespace sombrero::app {

/// The GLFW window with Dear ImGui in it, and a hidden second context that shares its buffers.
class Window {
 public:
  /// Throws Failure if there is no display or no OpenGL 4.3.
  Window(int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Takes in events and starts an ImGui frame; sleeps while minimised. False once the user has closed it.
  bool begin_frame();
  /// Draws ImGui over the picture and shows both.
  void end_frame();

  [[nodiscard]] glm::ivec2 pixels() const;
  void set_title(const std::string& title);

  // For one other thread, which must let go before the window is destroyed.
  void take_shared_context() const;
  static void release_context();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();  // also destroys the windows
  };

  Library library_;
  GLFWwindow* visible_ = nullptr;
  GLFWwindow* hidden_ = nullptr;
  std::string title_;
};

}  // namespace sombrero::app
