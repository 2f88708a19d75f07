#include "platform/display.h"

// NVIDIA's and AMD's drivers give a program a laptop's discrete card if it exports these, which
// packaging/windows/sombrero.def does.
extern "C" {
unsigned long NvOptimusEnablement = 1;         // NOLINT(readability-identifier-naming)
int AmdPowerXpressRequestHighPerformance = 1;  // NOLINT(readability-identifier-naming)
}

namespace sombrero::platform {

// Windows chooses the card, by those exports or by the program's entry in its graphics settings.
void offload_windows_to(const GraphicsCard& /*card*/) {}

void stop_offloading_windows() {}

bool are_windows_offloaded() { return true; }

bool may_have_graphics_card() { return true; }

bool has_wayland_display() { return false; }

}  // namespace sombrero::platform
