#pragma once

#include "studio/tools/brush.h"

namespace sombrero::studio {

/// The gas particles that a stroke adds. Over a galaxy they lie among the visible particles and move with
/// them. Elsewhere they are at rest, on the plane through the camera's target.
Particles gas_along(const Stroke& stroke, Simulation& simulation, const render::Subject& subject,
                    const View& view, const render::Lens& lens);

}  // namespace sombrero::studio
