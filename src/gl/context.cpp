#include "sombrero/gl/context.h"

#include <GL/glew.h>

// GLEW undefines macros that these need unless it comes first.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "sombrero/core/errors.h"

namespace sombrero::gl {
namespace {

thread_local std::optional<DeviceInfo> current_device;
std::atomic<int> error_count = 0;

void GLAPIENTRY on_driver_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                  GLsizei /*length*/, const GLchar* message, const void* /*user*/) {
  if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) return;
  ++error_count;
  fmt::print(stderr, "OpenGL error: {}\n", message);
}

void load_functions() {
  static std::once_flag loaded;
  std::call_once(loaded, [] {
    glewExperimental = GL_TRUE;
    // Under EGL, GLEW misses GLX but loads everything else.
    const GLenum status = glewInit();
    if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) {
      throw Failure("OpenGL could not be loaded: {}",
                    reinterpret_cast<const char*>(glewGetErrorString(status)));
    }
  });
}

/// Real devices are listed before software ones; Mesa's surfaceless platform is the last resort.
std::vector<EGLDisplay> headless_displays() {
  std::vector<EGLDisplay> displays;
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  const auto list_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  if (list_devices != nullptr) list_devices(devices.size(), devices.data(), &count);
  displays.reserve(count + 1);
  for (int i = 0; i < count; ++i)
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  return displays;
}

void open_headless_context() {
  constexpr std::array<EGLint, 7> kAttributes = {EGL_CONTEXT_MAJOR_VERSION,
                                                 4,
                                                 EGL_CONTEXT_MINOR_VERSION,
                                                 3,
                                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                 EGL_NONE};
  bool any_driver = false;
  for (EGLDisplay display : headless_displays()) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) continue;
    any_driver = true;
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data());
    if (context != EGL_NO_CONTEXT &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE)
      return;
  }
  throw Failure(
      "{}. Drawing and --device gpu need OpenGL 4.3; run, bench, forces and info work without it, on the CPU",
      any_driver ? "the graphics driver does not offer OpenGL 4.3" : "no OpenGL driver was found");
}

}  // namespace

void adopt_current_context() {
  load_functions();
  const auto text = [](GLenum name) { return std::string(reinterpret_cast<const char*>(glGetString(name))); };
  if (!GLEW_VERSION_4_3) throw Failure("OpenGL 4.3 is needed, and the driver offers {}", text(GL_VERSION));
  glEnable(GL_DEBUG_OUTPUT);
  glDebugMessageCallback(on_driver_message, nullptr);

  DeviceInfo device{.renderer = text(GL_RENDERER)};
  for (const char* name : {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"}) {
    device.is_software = device.is_software || device.renderer.find(name) != std::string::npos;
  }
  GLint64 block = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block);
  device.largest_block = static_cast<std::size_t>(block);
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &device.largest_texture);
  current_device = device;
}

const DeviceInfo& require_device() {
  if (!current_device) {
    open_headless_context();
    adopt_current_context();
  }
  return *current_device;
}

const DeviceInfo* find_device() {
  try {
    return &require_device();
  } catch (const Failure&) {
    return nullptr;
  }
}

int reported_errors() { return error_count; }

}  // namespace sombrero::gl
