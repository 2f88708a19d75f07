#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sombrero::gl {

/// In order of probable speed.
enum class CardKind { discrete, unknown, integrated };

struct DeviceInfo {
  std::string renderer;
  std::string version;   // the OpenGL version, followed by the driver's
  std::string drm_node;  // such as /dev/dri/card0, where it is known
  CardKind kind = CardKind::unknown;
  bool is_software = false;
  bool has_nvidia_driver = false;
  bool is_usable = true;  // for compute shaders, which need OpenGL 4.3
  bool has_float_atomics = false;
  std::size_t largest_block = 0;  // bytes in one storage block
  std::size_t max_texels = 0;     // in one TexelBuffer
  int largest_texture = 0;
  std::size_t memory = SIZE_MAX;  // the bytes that it can hold, if the driver says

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

/// On a machine with a fast and a slow card, as many laptops are, returns the fast one.
std::optional<DeviceInfo> faster_of_two_cards();

/// Selects the device for later headless contexts, by its index in list_devices() or by part of its name.
/// Throws InputError unless exactly one device matches and it can draw.
DeviceInfo select_device(std::string_view wanted);

/// Registers this thread's current context for use, and loads the OpenGL functions. Throws Failure below
/// OpenGL 3.3.
void adopt_current_context();

/// Returns the device of this thread's context. If there is no context, opens a headless one, which lasts as
/// long as the thread. If that fails, throws Failure with the reason.
const DeviceInfo& require_device();

/// A number for this thread. Unlike a thread's id, it is never reused, so it also identifies its context.
inline std::size_t thread_serial() {
  static std::atomic<std::size_t> threads = 0;
  thread_local const std::size_t kSerial = ++threads;
  return kSerial;
}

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
