#pragma once

#include "studio/tools/brush.h"

namespace sombrero::studio {

/// The gas that a stroke leaves. Over a galaxy it lies among the particles that the view shows, and moves
/// with them; elsewhere it is at rest, on the plane through the camera's target.
Particles gas_along(const Stroke& stroke, Simulation& simulation, const render::Subject& subject,
                    const View& view, const render::Lens& lens);

}  // namespace sombrero::studio
