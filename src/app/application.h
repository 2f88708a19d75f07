#pragma once

#include "compute/gl/context.h"
#include "sombrero/engine/loading.h"

namespace sombrero::app {

struct Launch {
  Source input;
  /// whether the user gave the particle count, which is then kept even without a GPU
  bool count_given = false;
  int width = 1280;
  int height = 720;
  bool size_given = false;            // if false, the window opens at its previous size
  std::optional<gl::DeviceInfo> gpu;  // the GPU that the user asked for
};

/// Returns when the window is closed. Throws Failure if there is no display or no OpenGL 3.3.
void run_window(Launch launch);

}  // namespace sombrero::app
