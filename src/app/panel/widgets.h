#pragma once

// Small pieces that the panels share. Each interactive one is listed in the script report under its label.

#include <string>
#include <string_view>

#include "render/palette.h"

namespace sombrero::app {

/// Starts a row: the label on the left, and room for one widget on the right.
void begin_row(std::string_view label);
void readout(std::string_view label, const std::string& value);
void heading(std::string_view text);
/// Wrapped, and faint unless given a colour.
void remark(const std::string& text, const render::Colour& colour = render::kFaintInk);
/// The same for text over the picture.
void remark_on_plate(const std::string& text, const render::Colour& colour);
/// For the last item.
void tooltip(const std::string& text);

/// `among` buttons share the row equally; 0 fits the label. A label may end in "###id", as in ImGui.
bool button(const std::string& label, const std::string& help = "", int among = 1);
/// One of several buttons, of which the chosen one is lit. Returns whether another was clicked.
bool choice_button(const std::string& label, bool chosen, const std::string& help, int among);
bool checkbox(const std::string& label, bool& value, const std::string& help = "");
bool radio(const std::string& label, bool chosen, const std::string& help = "");
bool header(const std::string& label, bool open = false);
bool selectable(const std::string& label, bool chosen = false);
bool text_input(const char* id, std::string& text, int flags = 0, const char* hint = "");
/// Opens a modal dialog in the middle of the window. `size` is in lines of text, and a height of 0 fits the
/// contents. If it returns true, call ImGui::EndPopup().
bool begin_dialog(const std::string& title, render::Point size);

/// Such as "3.2 ms".
std::string duration_text(double seconds);

}  // namespace sombrero::app
