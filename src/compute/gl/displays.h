#pragma once

// How each system opens a context that has no window.

#include "compute/gl/context.h"

namespace sombrero::gl {

struct Candidate {
  void* display;  // the system's own name for it
  DeviceInfo info;
};

/// It changes this thread's context.
std::vector<Candidate> probe_candidates();

/// Makes a new context current on this thread, for as long as the process lasts. Returns whether it could.
bool open_context_on(void* display);

}  // namespace sombrero::gl
