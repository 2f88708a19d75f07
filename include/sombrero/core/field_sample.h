#pragma once

#include <cmath>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// What the blur pyramid holds at one point, in internal units.
struct FieldSample {
  float density = 0;            // of the deposited mass, in the finest cell here
  float level_potential = NAN;  // of the requested level only; NaN where that level is not computed
  Record field{0};              // the acceleration and potential of all levels together
  int depth = -1;               // the finest level computed here; -1 outside the pyramid
  int brick = -1;               // which brick of that level
};

}  // namespace sombrero
