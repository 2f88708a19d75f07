#pragma once

#include "analysis/mock/mock_observation.h"
#include "engine/run_start.h"
#include "render/camera.h"

namespace sombrero::studio {

/// A mock observation of what this view shows, with the ages that pictures give the stars. Throws InputError.
MockObservation observe_view(Simulation& simulation, const View& view, const render::Stage& stage,
                             const Telescope& telescope, const Say& say);

}  // namespace sombrero::studio
