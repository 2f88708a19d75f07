#pragma once

#include <cstddef>
#include <string>

namespace sombrero::gl {

struct DeviceInfo {
  std::string renderer;
  bool is_software = false;
  std::size_t largest_block = 0;  // bytes in one storage block
  int largest_texture = 0;
};

/// Declares the context that is current on this thread ready for use, and loads OpenGL's functions.
/// Throws Failure below OpenGL 4.3.
void adopt_current_context();

/// The device of this thread's context. Without one it opens a headless context, which lasts as long as the
/// process; if that fails too, it throws Failure with the reason.
const DeviceInfo& require_device();

/// The same, but null on failure.
const DeviceInfo* find_device();

/// How many errors the driver has reported in any context. Each is also printed on standard error.
int reported_errors();

}  // namespace sombrero::gl
