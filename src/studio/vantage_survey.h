#pragma once

#include "render/all_sky/sky_lens.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// Finds the Sun in a running simulation, from its free hosts and a sample of its particles. If the scene has
/// no sky, or the view's Sun is invalid, the result has a fault.
render::Vantage survey_vantage(Simulation& simulation, const View& view);

}  // namespace sombrero::studio
