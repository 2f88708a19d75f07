#pragma once

// The platform-specific code that opens a context without a window.

#include "compute/gl/context.h"

namespace sombrero::gl {

struct Candidate {
  void* display;  // the platform's handle
  DeviceInfo info;
};

/// Lists the devices. This changes the thread's current context.
std::vector<Candidate> probe_candidates();

/// Makes a new context current on this thread, for the life of the process. Returns whether it succeeded.
bool open_context_on(void* display);

}  // namespace sombrero::gl
