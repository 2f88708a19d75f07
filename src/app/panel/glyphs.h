#pragma once

// ImGui's font atlas holds only the glyphs that it was built with, so it is rebuilt when text needs others.

#include <string_view>

namespace sombrero::app {

/// Call it for any text that may come from the user. New glyphs are drawn from the next frame on.
void request_glyphs(std::string_view text);
bool font_lacks_glyphs();
/// Call it between frames. `height` is the line height in pixels.
void build_font(float height);

}  // namespace sombrero::app
