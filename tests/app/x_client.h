#pragma once

#include <string>

namespace sombrero::test {

// Desktop actions that xdotool cannot simulate. `window` is an X window's id.

/// Drags a file onto the window, as a file manager would.
void drop_file(const std::string& display, unsigned long window, const std::string& path);
/// Minimises or restores it, as a window manager would.
void set_minimised(const std::string& display, unsigned long window, bool minimised);
/// Sends WM_DELETE_WINDOW, as the close button does.
void ask_to_close(const std::string& display, unsigned long window);
/// Sets Xft.dpi, for programs that start afterwards.
void set_dpi(const std::string& display, int dpi);

}  // namespace sombrero::test
