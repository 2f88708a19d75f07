#pragma once

// What the spy's own files share.

#define GL_GLEXT_PROTOTYPES  // only for their types
#include <GL/glcorearb.h>
#include <dlfcn.h>

#include <cstddef>
#include <string_view>

namespace gl_spy {

using Function = void (*)();

/// The function that one of the spy's exported functions hides.
template <class Pointer>
Pointer next_symbol(const char* name) {
  return reinterpret_cast<Pointer>(dlsym(RTLD_NEXT, name));
}

/// The driver's own OpenGL function.
template <class Pointer>
Pointer real(const char* name) {
  static const auto kLookUp = next_symbol<Function (*)(const char*)>("glXGetProcAddressARB");
  return reinterpret_cast<Pointer>(kLookUp(name));
}

/// The same, looked up once for each place that names it.
#define REAL(name)                                                      \
  ([] {                                                                 \
    static const auto kReal = ::gl_spy::real<decltype(&::name)>(#name); \
    return kReal;                                                       \
  }())

// From strict_driver.cpp. Each does nothing unless GL_SPY_STRICT is set.

/// Null unless the strict driver replaces this function.
Function strict_function(std::string_view name);
/// Fills the buffer that has just been allocated.
void poison_buffer(GLenum target, std::size_t bytes);
/// Gives the current program a new order of groups and invocations.
void reshuffle();

// From pretended_cards.cpp.

/// The name of the card that this thread's context is on, or null without GL_SPY_CARDS.
const char* pretended_renderer();

}  // namespace gl_spy
