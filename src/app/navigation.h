#pragma once

// Camera control with the mouse.

#include "render/lens.h"

namespace sombrero::app {

/// The view for one pane of the window. A narrow pane is zoomed out, so that it shows the same width of the
/// scene.
View fitted_to(const render::Rect& pane, View view, const render::Stage& stage);
render::Lens lens_for(const render::Subject& subject, const View& view, const render::Rect& pane);

/// If `left_is_free`, the left button orbits in 3D and pans in 2D. Shift and the other buttons always pan,
/// and the wheel zooms. From the Sun, every drag slides the sky. Returns whether it panned.
bool navigate(View& view, const render::Subject& subject, const render::Rect& pane, bool left_is_free);

}  // namespace sombrero::app
