#include "compute/gl/headless.h"

#include <GL/glew.h>

#include <algorithm>
#include <charconv>
#include <future>
#include <mutex>

#include "sombrero/core/errors.h"

namespace sombrero::gl {
namespace {

struct Candidate {
  DeviceHandle handle;
  DeviceInfo info;
};

std::mutex selection_mutex;
std::optional<Candidate> selection;

bool contains_any(const std::string& text, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words, [&](const char* word) { return text.find(word) != std::string::npos; });
}

// OpenGL tells only a device's name. Mesa adds the chip's to it, as in "AMD Radeon Graphics (navi21, ...)".
CardKind kind_of(const std::string& name) {
  if (contains_any(
          name, {"NVIDIA", "GeForce", "Quadro", "Arc(tm) A", "Arc(TM) A", "Arc(tm) B", "Arc(TM) B", "navi"}))
    return CardKind::discrete;
  if (contains_any(name,
                   {"Graphics", "Intel", "raven", "renoir", "rembrandt", "phoenix", "gfx1103", "gfx115"}))
    return CardKind::integrated;
  return contains_any(name, {"Radeon RX", "Radeon Pro", "Radeon PRO"}) ? CardKind::discrete
                                                                       : CardKind::unknown;
}

/// Discrete GPUs come first, with rank 0, then other GPUs, then software renderers.
int rank_of(const DeviceInfo& device) {
  if (!device.is_usable) return device.can_draw() ? 4 : 5;
  return device.is_software ? 3 : static_cast<int>(device.kind);
}

/// The devices by rank. Reading a name takes a context, which disturbs a card that another job uses or that
/// is asleep. So the search stops once the first `enough` are certain.
std::vector<Candidate> ranked_candidates(std::size_t enough = SIZE_MAX) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static const std::vector<DeviceHandle> kDevices = visible_devices();
  static std::vector<Candidate> found;
  static std::size_t tried = 0;
  const auto probe = [] {
    const std::size_t next = tried++;
    if (next == kDevices.size() && !found.empty()) return;  // the default device is the last resort
    const DeviceHandle handle = next < kDevices.size() ? kDevices[next] : DeviceHandle();
    const OwnedContext context = open_context_on(handle);
    if (!context) return;
    found.push_back({handle, name_current_device()});
    found.back().info.drm_node = handle.drm_node;
    found.back().info.has_nvidia_driver |= handle.is_cuda;
  };
  while (tried <= kDevices.size() && (found.size() < enough || rank_of(found[enough - 1].info) > 0)) {
    std::async(std::launch::async, probe).get();  // on another thread, so that this one keeps its context
    std::ranges::stable_sort(found, {}, [](const Candidate& candidate) { return rank_of(candidate.info); });
  }
  return found;
}

}  // namespace

DeviceInfo name_current_device() {
  const auto text = [](GLenum name) {
    const GLubyte* const value = glGetString(name);
    return std::string(value == nullptr ? "" : reinterpret_cast<const char*>(value));
  };
  DeviceInfo device{.renderer = text(GL_RENDERER), .version = text(GL_VERSION)};
  device.is_software =
      contains_any(device.renderer, {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"});
  device.kind = kind_of(device.renderer);
  device.has_nvidia_driver = contains_any(device.version, {"NVIDIA"});
  device.is_usable = device.version >= "4.3";
  return device;
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const Candidate& candidate : ranked_candidates()) devices.push_back(candidate.info);
  return devices;
}

DeviceInfo select_device(std::string_view wanted) {
  std::size_t number = SIZE_MAX;
  const char* const end = wanted.data() + wanted.size();
  const bool is_number = std::from_chars(wanted.data(), end, number).ptr == end && number != SIZE_MAX;
  const std::vector<Candidate> candidates = ranked_candidates(is_number ? number + 1 : SIZE_MAX);
  const bool is_index = is_number && number < candidates.size();
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  // A single digit is always an index. A longer number may be a model number.
  const bool may_be_name = !is_index && (wanted.size() > 1 || number == SIZE_MAX);
  std::vector<const Candidate*> matches;
  std::string listing;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::string& name = candidates[i].info.renderer;
    listing += fmt::format("{}{} is {}", i == 0 ? "" : "; ", i, name);
    const bool is_named =
        std::search(name.begin(), name.end(), wanted.begin(), wanted.end(), same_letter) != name.end();
    if (is_index ? i == number : may_be_name && is_named) matches.push_back(&candidates[i]);
  }
  if (matches.size() != 1) {
    throw InputError("'{}' names {}. {}", wanted, matches.empty() ? "no device" : "several devices",
                     candidates.empty() ? "No OpenGL driver was found" : "Here " + listing);
  }
  const DeviceInfo& device = matches[0]->info;
  if (!device.can_draw())
    throw InputError("OpenGL 3.3 is needed, and {} offers {}", device.renderer, device.version);
  const std::scoped_lock lock(selection_mutex);
  selection = *matches[0];
  return device;
}

std::optional<DeviceInfo> faster_of_two_cards() {
  if (std::ranges::count(visible_devices(), false, &DeviceHandle::is_software) < 2) return std::nullopt;
  const std::vector<DeviceInfo> devices = list_devices();
  const bool has_slower_card = std::ranges::any_of(devices, [&](const DeviceInfo& device) {
    return !device.is_software && rank_of(device) > rank_of(devices[0]);
  });
  return has_slower_card && !devices[0].is_software ? std::optional(devices[0]) : std::nullopt;
}

OwnedContext open_headless_context() {
  const std::scoped_lock lock(selection_mutex);
  const std::vector<Candidate> candidates = selection ? std::vector{*selection} : ranked_candidates(1);
  if (!candidates.empty() && candidates[0].info.can_draw()) {
    if (OwnedContext context = open_context_on(candidates[0].handle)) return context;
  }
  throw Failure(
      "{}. Drawing needs OpenGL 3.3, and --device gpu OpenGL 4.3; run, bench, forces and info work without "
      "it, on the CPU",
      candidates.empty() ? "no OpenGL driver was found" : "the graphics driver does not offer OpenGL 3.3");
}

}  // namespace sombrero::gl
