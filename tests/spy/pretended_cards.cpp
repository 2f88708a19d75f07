// Shows the machine's first EGL device as the several cards that GL_SPY_CARDS names. The handle of a card,
// and of its display, is its address.

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "spy/driver.h"
#include "spy/gl_spy.h"

#define NEXT(name) ::gl_spy::next_symbol<decltype(&::name)>(#name)

namespace gl_spy {
namespace {

using Card = std::string;

std::vector<std::string> list_in(const char* variable, char separator) {
  const char* const given = std::getenv(variable);
  std::istringstream text(given == nullptr ? "" : given);
  std::vector<std::string> items;
  for (std::string item; std::getline(text, item, separator);) items.push_back(item);
  return items;
}

std::vector<Card>& cards() {
  static std::vector<Card> all = list_in("GL_SPY_CARDS", ';');
  return all;
}

thread_local const Card* current_card = nullptr;
std::atomic<int> headless_contexts = 0;

const Card* card_at(const void* handle) {
  const auto found =
      std::ranges::find(cards(), handle, [](const Card& card) -> const void* { return &card; });
  return found == cards().end() ? nullptr : &*found;
}

bool is_nvidia(const Card& card) { return card.starts_with("NVIDIA"); }

EGLDisplay real_display(EGLDisplay display) {
  if (card_at(display) == nullptr) return display;
  return NEXT(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
}

EGLBoolean list_devices(EGLint capacity, EGLDeviceEXT* devices, EGLint* count) {
  for (*count = 0; *count < std::min<EGLint>(capacity, static_cast<EGLint>(cards().size())); ++*count)
    devices[*count] = &cards()[*count];
  return EGL_TRUE;
}

const char* device_string(EGLDeviceEXT device, EGLint name) {
  if (name != EGL_EXTENSIONS) return nullptr;
  return is_nvidia(*card_at(device)) ? "EGL_NV_device_cuda" : "";
}

// As CUDA does, this numbers the visible cards from 0, and does not know the others.
EGLBoolean cuda_ordinal(EGLDeviceEXT device, EGLint /*attribute*/, EGLAttrib* ordinal) {
  if (std::getenv("GL_SPY_NO_CUDA") != nullptr) return EGL_FALSE;
  *ordinal = std::count_if<const Card*>(cards().data(), card_at(device), is_nvidia);
  if (std::getenv("CUDA_VISIBLE_DEVICES") == nullptr) return EGL_TRUE;
  const std::vector<std::string> visible = list_in("CUDA_VISIBLE_DEVICES", ',');
  const auto found = std::ranges::find_if(visible, [&](const std::string& entry) {
    return entry == std::to_string(*ordinal) || entry == "GPU-" + std::to_string(*ordinal);
  });
  *ordinal = found - visible.begin();
  return found != visible.end() ? EGL_TRUE : EGL_FALSE;
}

bool is_offloaded() { return std::getenv("__NV_PRIME_RENDER_OFFLOAD") != nullptr; }

bool refuses_windows() { return is_offloaded() && std::getenv("GL_SPY_NO_OFFLOAD") != nullptr; }

}  // namespace

// A window is on the first card, unless it is offloaded. It admits to being llvmpipe, so that the program
// does not time large scenes on it.
const char* pretended_renderer() {
  if (cards().empty()) return nullptr;
  if (current_card != nullptr) return current_card->c_str();
  const auto nvidia = std::ranges::find_if(cards(), is_nvidia);
  thread_local std::string name;
  name = (is_offloaded() && nvidia != cards().end() ? *nvidia : cards()[0]) + ", llvmpipe";
  return name.c_str();
}

int open_headless_contexts() { return headless_contexts; }

}  // namespace gl_spy

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

gl_spy::Function eglGetProcAddress(const char* name) {
  using gl_spy::Function;
  const std::string_view wanted = gl_spy::cards().empty() ? "" : name;
  if (wanted == "eglQueryDevicesEXT") return reinterpret_cast<Function>(gl_spy::list_devices);
  if (wanted == "eglQueryDeviceStringEXT") return reinterpret_cast<Function>(gl_spy::device_string);
  if (wanted == "eglQueryDeviceAttribEXT") return reinterpret_cast<Function>(gl_spy::cuda_ordinal);
  return NEXT(eglGetProcAddress)(name);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void* native, const EGLAttrib* attributes) {
  return gl_spy::card_at(native) != nullptr ? native
                                            : NEXT(eglGetPlatformDisplay)(platform, native, attributes);
}

EGLBoolean eglInitialize(EGLDisplay display, EGLint* major, EGLint* minor) {
  const auto* const card = gl_spy::card_at(display);
  if (card != nullptr && std::getenv("GL_SPY_VERBOSE") != nullptr)
    std::fprintf(stderr, "spy: opened %s\n", card->c_str());
  return NEXT(eglInitialize)(gl_spy::real_display(display), major, minor);
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint* attributes) {
  EGLContext context = NEXT(eglCreateContext)(gl_spy::real_display(display), config, shared, attributes);
  if (context != EGL_NO_CONTEXT) ++gl_spy::headless_contexts;
  return context;
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context) {
  gl_spy::current_card = context != EGL_NO_CONTEXT ? gl_spy::card_at(display) : nullptr;
  return NEXT(eglMakeCurrent)(gl_spy::real_display(display), draw, read, context);
}

EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext context) {
  --gl_spy::headless_contexts;
  return NEXT(eglDestroyContext)(gl_spy::real_display(display), context);
}

// NOLINTNEXTLINE(readability-identifier-naming)
void* glfwCreateWindow(int width, int height, const char* title, void* monitor, void* shared) {
  return gl_spy::refuses_windows() ? nullptr : NEXT(glfwCreateWindow)(width, height, title, monitor, shared);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
