#pragma once

// OpenGL contexts without a display.

#include "compute/gl/displays.h"

namespace sombrero::gl {

/// The name and version of the context that is current on this thread.
DeviceInfo name_current_device();

/// Makes a headless context current on this thread, on the selected device or else the first usable one.
/// Throws Failure.
OwnedContext open_headless_context();

}  // namespace sombrero::gl
