#include "platform/display.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

namespace sombrero::platform {
namespace {

constexpr std::array kOffloadVariables = {"__GLX_VENDOR_LIBRARY_NAME", "__NV_PRIME_RENDER_OFFLOAD",
                                          "LIBGL_ALWAYS_SOFTWARE", "DRI_PRIME"};

}  // namespace

void offload_windows_to(const GraphicsCard& card) {
  setenv("__GLX_VENDOR_LIBRARY_NAME", card.is_nvidia ? "nvidia" : "mesa", 1);
  if (card.is_nvidia) setenv("__NV_PRIME_RENDER_OFFLOAD", "1", 1);
  if (card.is_software) setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  if (card.is_nvidia || card.device_file.empty()) return;
  // Mesa names a card by its PCI address, as in pci-0000_01_00_0.
  namespace fs = std::filesystem;
  std::error_code missing;
  std::string address =
      fs::read_symlink("/sys/class/drm" / fs::path(card.device_file).filename() / "device", missing)
          .filename();
  std::ranges::replace_if(
      address, [](char c) { return c == ':' || c == '.'; }, '_');
  if (!missing) setenv("DRI_PRIME", ("pci-" + address).c_str(), 1);
}

void stop_offloading_windows() {
  for (const char* const variable : kOffloadVariables) unsetenv(variable);
}

bool are_windows_offloaded() {
  return std::ranges::any_of(kOffloadVariables,
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

bool may_have_graphics_card() {
  std::error_code unreadable;
  // /dev/dxg is the GPU under the Windows Subsystem for Linux.
  return std::ranges::any_of(std::array{"/dev/dri", "/dev/nvidiactl", "/dev/dxg"},
                             [&](const char* node) { return std::filesystem::exists(node, unreadable); });
}

bool has_wayland_display() { return std::getenv("WAYLAND_DISPLAY") != nullptr; }

}  // namespace sombrero::platform
