#pragma once

#include "render/subject.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// An image of the running method's field, as selected by `view.field`. It lies on the plane through the
/// camera's target, and fills a picture of this aspect ratio.
render::FieldImage render_field_image(Simulation& simulation, const View& view, const render::Stage& stage,
                                      double aspect, Progress& progress);

}  // namespace sombrero::studio
