#pragma once

#include <string>

namespace sombrero::platform {

struct GraphicsCard {
  bool is_nvidia = false;
  bool is_software = false;
  std::string device_file;  // empty where it is not known
};

/// A window gets the display's own card, unless its driver is told otherwise. Call this before the window is
/// made. The drivers may not comply, so check what it got.
void offload_windows_to(const GraphicsCard& card);

/// False only if there is certainly none. It loads no driver.
bool may_have_graphics_card();

bool has_wayland_display();

}  // namespace sombrero::platform
