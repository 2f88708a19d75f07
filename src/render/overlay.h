#pragma once

#include "render/lens.h"

namespace sombrero::render {

/// Draws the overlays that the view enables: the box, the field's arrows, the clock, the scale bar and the
/// legend. The last three stay within `clear`, the part of the picture that nothing else covers.
void draw_overlay(Pen& pen, const Subject& subject, const View& view, const Lens& lens, const Rect& clear);

/// The time, or the redshift and the universe's age.
std::string clock_text(const Subject& subject);

}  // namespace sombrero::render
