#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace sombrero::gl {

struct DeviceInfo {
  std::string renderer;
  std::string version;   // of OpenGL, and then of the driver
  std::string drm_node;  // such as /dev/dri/card0, where it is known
  bool is_software = false;
  bool is_usable = true;  // for computing: it offers OpenGL 4.3
  bool has_float_atomics = false;
  std::size_t largest_block = 0;  // bytes in one storage block
  std::size_t most_texels = 0;    // in one TexelBuffer
  int largest_texture = 0;

  [[nodiscard]] bool can_draw() const { return version >= "3.3"; }
  /// Changes with the card and with its driver.
  [[nodiscard]] std::string driver() const { return renderer + ", OpenGL " + version; }
};

/// A core profile to ask the driver for.
struct ContextRequest {
  int major, minor;
  bool reports_resets;
};
/// The best first.
inline constexpr std::array<ContextRequest, 3> kContextRequests = {
    {{4, 3, true}, {4, 3, false}, {3, 3, false}}};

/// The devices that need no display, the likeliest to be fast first. Leaves this thread's context alone.
std::vector<DeviceInfo> list_devices();

/// Makes later headless contexts use the device with this place in that list, or with this in its name.
/// Throws InputError unless there is exactly one, and it can draw.
DeviceInfo select_device(std::string_view wanted);

/// Declares the context that is current on this thread ready for use, and loads OpenGL's functions.
/// Throws Failure below OpenGL 3.3.
void adopt_current_context();

/// The device of this thread's context. Without one it opens a headless context, which lasts as long as the
/// process; if that fails too, it throws Failure with the reason.
const DeviceInfo& require_device();

/// The same, but null on failure, or if it cannot compute.
const DeviceInfo* find_device();

/// From now on find_device() loads no driver: it gives a device only once require_device() has.
void stop_searching();

/// Call it in the child of a fork. A driver that the parent had loaded cannot work there, so there is then no
/// device.
void notice_fork();

/// Throws GpuFailure if this thread's context is lost, or has had an error since the last call. `taken` is an
/// error that the caller has already had from glGetError().
void require_health(unsigned taken = 0);

/// How many errors the driver has reported in any context. Each is also printed on standard error.
int reported_errors();

/// The first few different things that the driver has said about speed.
std::vector<std::string> performance_remarks();

}  // namespace sombrero::gl
