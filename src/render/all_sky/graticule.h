#pragma once

#include "render/all_sky/sky_lens.h"

namespace sombrero::render {

/// Draws the map's outline, and labelled meridians and parallels whose spacing suits the zoom.
void draw_graticule(Pen& pen, const SkyLens& lens, const View& view);

}  // namespace sombrero::render
