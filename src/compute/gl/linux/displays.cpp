// Headless contexts through EGL, which needs no window system.

#include "compute/gl/displays.h"

#include <GL/glew.h>

// GLEW must come first, or it undefines macros that the EGL headers need.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

#include "compute/gl/headless.h"

namespace sombrero::gl {
namespace {

EGLContext make_context_current(EGLDisplay display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE)
    return EGL_NO_CONTEXT;
  eglBindAPI(EGL_OPENGL_API);
  const auto open = [&](const EGLint* attributes) {
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    const bool works = context != EGL_NO_CONTEXT &&
                       eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
    return works ? context : EGL_NO_CONTEXT;
  };
  for (const ContextRequest& request : kContextRequests) {
    const std::array<EGLint, 9> attributes = {
        EGL_CONTEXT_MAJOR_VERSION,
        request.major,
        EGL_CONTEXT_MINOR_VERSION,
        request.minor,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        request.reports_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE,
        EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE};
    if (EGLContext context = open(attributes.data()); context != EGL_NO_CONTEXT) return context;
  }
  return open(nullptr);  // any context is enough to read the device's name
}

void add_candidate(EGLDisplay display, const char* drm_node, std::vector<Candidate>& candidates) {
  EGLContext context = make_context_current(display);
  if (context == EGL_NO_CONTEXT) return;
  candidates.push_back({display, name_current_device()});
  if (drm_node != nullptr) candidates.back().info.drm_node = drm_node;
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
}

}  // namespace

std::vector<Candidate> probe_candidates() {
  std::array<EGLDeviceEXT, 32> devices{};
  EGLint count = 0;
  const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto text =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  if (list != nullptr && text != nullptr) list(devices.size(), devices.data(), &count);
  std::vector<Candidate> candidates;
  for (int i = 0; i < count; ++i) {
    add_candidate(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr),
                  text(devices[i], EGL_DRM_DEVICE_FILE_EXT), candidates);
  }
  if (candidates.empty())
    add_candidate(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr), nullptr,
                  candidates);
  return candidates;
}

bool open_context_on(void* display) { return make_context_current(display) != EGL_NO_CONTEXT; }

}  // namespace sombrero::gl
