#pragma once

#include <string>

namespace sombrero::app {

/// Messages from the lower layers name command-line options. This replaces those with the window's controls.
std::string in_window_terms(const std::string& message);

}  // namespace sombrero::app
