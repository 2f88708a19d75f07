#pragma once

#include <string>

namespace sombrero::platform {

struct GraphicsCard {
  bool is_nvidia = false;
  bool is_software = false;
  std::string device_file;  // empty if it is not known
};

/// Asks the drivers to render windows on this card (PRIME offload), not on the one that drives the display.
/// Call this before creating the window. The drivers may ignore it, so check which card the window got.
void offload_windows_to(const GraphicsCard& card);

/// Leaves later windows to the card that drives the display.
void stop_offloading_windows();

/// Whether the environment already asks for a card.
bool are_windows_offloaded();

/// False only if the machine certainly has no graphics card. Does not load a driver.
bool may_have_graphics_card();

bool has_wayland_display();

}  // namespace sombrero::platform
