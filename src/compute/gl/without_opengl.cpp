// Implements context.h and gpu_arrays.h for a build without OpenGL, where there is never a device.

#include "compute/gl/context.h"
#include "compute/gl/gpu_arrays.h"
#include "sombrero/core/errors.h"

namespace sombrero::gl {

const DeviceInfo& require_device() {
  throw Failure(
      "this Sombrero was built without OpenGL, which the window, render and --device gpu need. run, bench, "
      "forces, convert and info work on the CPU");
}

const DeviceInfo* find_device() { return nullptr; }

int reported_errors() { return 0; }

void stop_searching() {}

void after_fork_in_child() {}

std::vector<std::string> driver_performance_warnings() { return {}; }

std::vector<DeviceInfo> list_devices() { return {}; }

DeviceInfo select_device(std::string_view /*wanted*/) { return require_device(); }

}  // namespace sombrero::gl

namespace sombrero::gpu {

std::unique_ptr<ArrayOps> make_arrays(std::size_t /*records*/) {
  gl::require_device();
  return nullptr;
}

void bind_array(const Array& /*array*/, unsigned /*unit*/) { gl::require_device(); }

}  // namespace sombrero::gpu
