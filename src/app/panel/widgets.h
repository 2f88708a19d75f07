#pragma once

// Small widgets that the panels share. Each interactive one is listed in the script report under its label.

#include <string>
#include <string_view>

#include "render/palette.h"

namespace sombrero::app {

/// Starts a row: the label on the left, and room for one widget on the right.
void begin_row(std::string_view label);
void readout(std::string_view label, const std::string& value);
void heading(std::string_view text);
/// Wrapped text, which is faint unless given a colour.
void remark(const std::string& text, const render::Colour& colour = render::kFaintInk);
/// The same on a dark backdrop, for text over the picture.
void remark_on_backdrop(const std::string& text, const render::Colour& colour);
/// Adds a tooltip to the last item.
void tooltip(const std::string& text);

/// `per_row` buttons share the row equally; 0 fits the label. A label may end in "###id", as in ImGui.
bool button(const std::string& label, const std::string& help = "", int per_row = 1);
/// One of a group of buttons, highlighted if `chosen`. Returns true when it is clicked and was not already
/// chosen.
bool choice_button(const std::string& label, bool chosen, const std::string& help, int per_row);
bool checkbox(const std::string& label, bool& value, const std::string& help = "");
bool radio(const std::string& label, bool chosen, const std::string& help = "");
bool header(const std::string& label);
bool selectable(const std::string& label, bool chosen = false);
bool text_input(const char* id, std::string& text, int flags = 0, const char* hint = "");
/// Begins a fixed window without decoration, whose `anchor` lies at `position`. A height of 0 fits the
/// contents. `flags` are further ImGuiWindowFlags. Call ImGui::End() after it.
void begin_window(const char* name, render::Point position, render::Point size, int flags = 0,
                  render::Point anchor = {0, 0});
/// Opens a modal dialog in the middle of the window. `size` is in lines of text, and a height of 0 fits the
/// contents. If it returns true, call ImGui::EndPopup().
bool begin_dialog(const std::string& title, render::Point size);

/// Such as "3.2 ms".
std::string duration_text(double seconds);

}  // namespace sombrero::app
