#pragma once

#include "render/lens.h"

namespace sombrero::render {

/// What the view asks for on top of the stars: the box, the field's arrows, the clock, the scale bar and the
/// legend. The last three keep within `clear`, the part of the picture that nothing else covers.
void draw_overlay(Pen& pen, const Subject& subject, const View& view, const Lens& lens, const Rect& clear);

/// The time, or the redshift and the universe's age.
std::string clock_text(const Subject& subject);

}  // namespace sombrero::render
