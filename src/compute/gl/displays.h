#pragma once

// The platform-specific code that opens a context without a window.

#include <memory>

#include "compute/gl/context.h"

namespace sombrero::gl {

/// What is known of a device before any context is opened on it.
struct DeviceHandle {
  void* native = nullptr;  // null for the system's default device
  std::string drm_node;
  bool is_software = false;
  bool is_cuda = false;  // whether NVIDIA's own driver runs it
};

/// The devices that this process may use, or none if only the default can be had. None is opened.
std::vector<DeviceHandle> visible_devices();

/// A context that is current on the thread that opened it, until that thread releases it.
using OwnedContext = std::shared_ptr<void>;

/// Null if it fails.
OwnedContext open_context_on(const DeviceHandle& device);

}  // namespace sombrero::gl
