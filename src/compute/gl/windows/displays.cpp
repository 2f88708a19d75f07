// Headless contexts through WGL, on a hidden window. Windows offers only one GPU this way.

#include "compute/gl/displays.h"

#include <GL/glew.h>
#include <GL/wglew.h>

#include <array>

namespace sombrero::gl {
namespace {

/// A legacy context is created first, since it is needed to load the function that creates a core context.
HGLRC make_context_current(HDC surface) {
  const PIXELFORMATDESCRIPTOR format{.nSize = sizeof(PIXELFORMATDESCRIPTOR),
                                     .nVersion = 1,
                                     .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                     .cColorBits = 24};
  SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
  HGLRC legacy = wglCreateContext(surface);
  if (legacy == nullptr || wglMakeCurrent(surface, legacy) == 0) return nullptr;
  const auto create = reinterpret_cast<PFNWGLCREATECONTEXTATTRIBSARBPROC>(
      reinterpret_cast<void (*)()>(wglGetProcAddress("wglCreateContextAttribsARB")));
  for (const ContextRequest& request : kContextRequests) {
    const std::array attributes = {WGL_CONTEXT_MAJOR_VERSION_ARB,
                                   request.major,
                                   WGL_CONTEXT_MINOR_VERSION_ARB,
                                   request.minor,
                                   WGL_CONTEXT_PROFILE_MASK_ARB,
                                   WGL_CONTEXT_CORE_PROFILE_BIT_ARB,
                                   request.reports_resets ? WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB : 0,
                                   WGL_LOSE_CONTEXT_ON_RESET_ARB,
                                   0};
    HGLRC core = create != nullptr ? create(surface, nullptr, attributes.data()) : nullptr;
    if (core == nullptr || wglMakeCurrent(surface, core) == 0) continue;
    wglDeleteContext(legacy);
    return core;
  }
  return legacy;
}

}  // namespace

std::vector<DeviceHandle> visible_devices() { return {}; }

OwnedContext open_context_on(const DeviceHandle& /*device*/) {
  HWND window = CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, nullptr, nullptr);
  HGLRC context = make_context_current(GetDC(window));
  const OwnedContext owned(context, [window](HGLRC released) {
    wglMakeCurrent(nullptr, nullptr);
    if (released != nullptr) wglDeleteContext(released);
    DestroyWindow(window);
  });
  return context != nullptr ? owned : nullptr;
}

}  // namespace sombrero::gl
