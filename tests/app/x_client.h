#pragma once

#include <string>

namespace sombrero::test {

// The parts of a desktop that xdotool cannot play. `window` is an X window's number.

/// Drags a file onto the window, as a file manager would.
void drop_file(const std::string& display, unsigned long window, const std::string& path);
/// Minimises or restores it, as a window manager would.
void set_minimised(const std::string& display, unsigned long window, bool minimised);
/// Clicks its close button.
void ask_to_close(const std::string& display, unsigned long window);
/// For programs that start afterwards.
void set_dots_an_inch(const std::string& display, int dots);

}  // namespace sombrero::test
