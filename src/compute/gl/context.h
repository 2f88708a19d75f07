#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace sombrero::gl {

struct DeviceInfo {
  std::string renderer;
  std::string version;   // the OpenGL version, followed by the driver's
  std::string drm_node;  // such as /dev/dri/card0, where it is known
  bool is_software = false;
  bool is_usable = true;  // for compute shaders, which need OpenGL 4.3
  bool has_float_atomics = false;
  std::size_t largest_block = 0;  // bytes in one storage block
  std::size_t max_texels = 0;     // in one TexelBuffer
  int largest_texture = 0;

  [[nodiscard]] bool can_draw() const { return version >= "3.3"; }
  /// A string that changes with the GPU and with its driver.
  [[nodiscard]] std::string driver() const { return renderer + ", OpenGL " + version; }
};

/// A core profile to request from the driver.
struct ContextRequest {
  int major, minor;
  bool reports_resets;
};
/// In order of preference.
inline constexpr std::array<ContextRequest, 3> kContextRequests = {
    {{4, 3, true}, {4, 3, false}, {3, 3, false}}};

/// Lists the devices that need no display, with the probably fastest first. Does not change this thread's
/// context.
std::vector<DeviceInfo> list_devices();

/// Selects the device for later headless contexts, by its index in list_devices() or by part of its name.
/// Throws InputError unless exactly one device matches and it can draw.
DeviceInfo select_device(std::string_view wanted);

/// Registers this thread's current context for use, and loads the OpenGL functions. Throws Failure below
/// OpenGL 3.3.
void adopt_current_context();

/// Returns the device of this thread's context. If there is no context, opens a headless one, which lasts as
/// long as the process. If that fails, throws Failure with the reason.
const DeviceInfo& require_device();

/// Like require_device(), but returns null on failure, or if the device has no compute shaders.
const DeviceInfo* find_device();

/// From now on find_device() loads no driver, and returns a device only after require_device() has opened
/// one.
void stop_searching();

/// Call this in the child after a fork. A driver that the parent loaded cannot work in the child, which then
/// has no device.
void after_fork_in_child();

/// Throws GpuFailure if this thread's context is lost, or has had an error since the last call. `known_error`
/// is an error that the caller has already read with glGetError().
void require_health(unsigned known_error = 0);

/// How many errors the driver has reported in any context. Each is also printed on standard error.
int reported_errors();

/// The first few distinct performance warnings from the driver.
std::vector<std::string> driver_performance_warnings();

}  // namespace sombrero::gl
