// Headless contexts through EGL, which needs no window system.

#include "compute/gl/displays.h"

#include <GL/glew.h>

// GLEW must come first, or it undefines macros that the EGL headers need.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <span>
#include <sstream>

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

template <class Pointer>
Pointer extension_function(const char* name) {
  return reinterpret_cast<Pointer>(eglGetProcAddress(name));
}

std::vector<DeviceHandle> all_devices() {
  std::array<EGLDeviceEXT, 32> natives{};
  EGLint count = 0;
  const auto list = extension_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto query = extension_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  if (list == nullptr || query == nullptr) return {};
  list(natives.size(), natives.data(), &count);
  std::vector<DeviceHandle> devices;
  for (EGLDeviceEXT native : std::span(natives).first(count)) {
    const auto text = [&](EGLint name) {
      const char* const value = query(native, name);
      return std::string(value == nullptr ? "" : value);
    };
    const std::string extensions = text(EGL_EXTENSIONS);
    devices.push_back({native, text(EGL_DRM_DEVICE_FILE_EXT),
                       extensions.find("EGL_MESA_device_software") != std::string::npos,
                       extensions.find("EGL_NV_device_cuda") != std::string::npos});
  }
  return devices;
}

/// The cards that a value of CUDA_VISIBLE_DEVICES lists, in its order. EGL itself ignores that variable.
std::vector<DeviceHandle> cards_listed_in(const std::string& visible,
                                          const std::vector<DeviceHandle>& cards) {
  std::vector<std::string> entries;
  std::istringstream text(visible);
  for (std::string entry; std::getline(text, entry, ',');) entries.push_back(entry);

  std::map<EGLAttrib, DeviceHandle> by_ordinal;
  const auto query = extension_function<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  for (const DeviceHandle& card : cards) {
    EGLAttrib ordinal = -1;
    if (query != nullptr && query(card.native, EGL_CUDA_DEVICE_NV, &ordinal) == EGL_TRUE && ordinal >= 0)
      by_ordinal[ordinal] = card;
  }
  std::vector<DeviceHandle> listed;
  // CUDA has applied the list, which may hold UUIDs, if it numbers no more cards than are listed.
  if (!by_ordinal.empty() && by_ordinal.size() <= entries.size()) {
    for (const auto& [ordinal, card] : by_ordinal) listed.push_back(card);
    return listed;
  }
  // Otherwise the entries are CUDA's numbers, or EGL's where CUDA is not installed. As in CUDA, the list ends
  // at the first entry that is not valid.
  if (by_ordinal.empty()) {
    for (const DeviceHandle& card : cards) by_ordinal.emplace(std::ssize(by_ordinal), card);
  }
  for (const std::string& entry : entries) {
    EGLAttrib ordinal = -1;
    std::from_chars(entry.data(), entry.data() + entry.size(), ordinal);
    auto found = by_ordinal.extract(ordinal);
    if (found.empty()) break;
    listed.push_back(std::move(found.mapped()));
  }
  return listed;
}

}  // namespace

std::vector<DeviceHandle> visible_devices() {
  std::vector<DeviceHandle> cards, others;
  for (DeviceHandle& device : all_devices()) (device.is_cuda ? cards : others).push_back(std::move(device));
  if (const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    // Mesa also lists the cards that NVIDIA's driver runs, and would open their files in vain.
    std::erase_if(others, [&](const DeviceHandle& device) {
      return !device.drm_node.empty() &&
             std::ranges::count(cards, device.drm_node, &DeviceHandle::drm_node) > 0;
    });
    cards = cards_listed_in(visible, cards);
  }
  cards.insert(cards.end(), others.begin(), others.end());
  return cards;
}

OwnedContext open_context_on(const DeviceHandle& device) {
  EGLDisplay display = eglGetPlatformDisplay(
      device.native != nullptr ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA, device.native,
      nullptr);
  EGLContext context = make_context_current(display);
  if (context == EGL_NO_CONTEXT) return nullptr;
  return {context, [display](EGLContext released) {
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
            eglDestroyContext(display, released);
          }};
}

}  // namespace sombrero::gl
