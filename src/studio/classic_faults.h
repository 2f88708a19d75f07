#pragma once

// The three artefacts of gravity from a single blur, and settings that demonstrate each one.

#include <array>
#include <string_view>

#include "sombrero/core/scene.h"

namespace sombrero::studio {

struct ClassicFault {
  std::string_view name;
  std::string_view what_to_watch;
  ClassicBlur settings;
};

/// The settings are scaled to a scene of this width.
std::array<ClassicFault, 3> classic_faults(double width);

}  // namespace sombrero::studio
