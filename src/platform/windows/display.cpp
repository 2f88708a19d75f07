#include "platform/display.h"

namespace sombrero::platform {

// Windows chooses the card, by the program's entry in its graphics settings.
void offload_windows_to(const GraphicsCard& /*card*/) {}

bool may_have_graphics_card() { return true; }

bool has_wayland_display() { return false; }

}  // namespace sombrero::platform
