#pragma once

// Where a sprayed star starts, and how fast. Any units will do, in which G = 1.

#include "scene/sun_frame.h"
#include "sombrero/core/random.h"

namespace sombrero::modules::spray {

/// A progenitor at one point of its orbit.
struct TidalState {
  PhasePoint orbit;  // relative to the centre of its host
  double jacobi_radius = 0;
  double mass = 0;  // within that radius
};

/// A star's position and velocity relative to its progenitor, as it joins the leading or the trailing tail.
PhasePoint draw_release(SprayPrescription prescription, const TidalState& progenitor, bool leads,
                        Random& random);

}  // namespace sombrero::modules::spray
