#include "compute/gl/headless.h"

#include <GL/glew.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <future>

#include "compute/gl/displays.h"
#include "sombrero/core/errors.h"

namespace sombrero::gl {
namespace {

std::atomic<const Candidate*> selected_candidate = nullptr;

/// Discrete GPUs come first, then integrated GPUs, then software renderers.
int rank_of(const DeviceInfo& device) {
  const auto name_contains = [&](const char* word) {
    return device.renderer.find(word) != std::string::npos;
  };
  const bool integrated =
      name_contains("Graphics") && !name_contains("Arc(tm) A") && !name_contains("Arc(tm) B");
  if (!device.is_usable) return device.can_draw() ? 3 : 4;
  return device.is_software ? 2 : (integrated ? 1 : 0);
}

std::vector<Candidate> ranked_candidates() {
  std::vector<Candidate> candidates = probe_candidates();
  std::ranges::stable_sort(candidates, {},
                           [](const Candidate& candidate) { return rank_of(candidate.info); });
  return candidates;
}

// Probes on a separate thread, since reading a device's name requires making its context current.
const std::vector<Candidate>& all_candidates() {
  static const std::vector<Candidate> kCandidates = std::async(std::launch::async, ranked_candidates).get();
  return kCandidates;
}

}  // namespace

DeviceInfo name_current_device() {
  const auto text = [](GLenum name) {
    const GLubyte* const value = glGetString(name);
    return std::string(value == nullptr ? "" : reinterpret_cast<const char*>(value));
  };
  DeviceInfo device{.renderer = text(GL_RENDERER), .version = text(GL_VERSION)};
  for (const char* name : {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"}) {
    device.is_software = device.is_software || device.renderer.find(name) != std::string::npos;
  }
  device.is_usable = device.version >= "4.3";
  return device;
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const Candidate& candidate : all_candidates()) devices.push_back(candidate.info);
  return devices;
}

DeviceInfo select_device(std::string_view wanted) {
  const std::vector<Candidate>& candidates = all_candidates();
  std::size_t number = SIZE_MAX;
  const char* const end = wanted.data() + wanted.size();
  const bool is_index = std::from_chars(wanted.data(), end, number).ptr == end && number < candidates.size();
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
  selected_candidate = matches[0];
  return device;
}

void open_headless_context() {
  const std::vector<Candidate>& candidates = all_candidates();
  if (!candidates.empty() && candidates[0].info.can_draw()) {
    const Candidate* const selected = selected_candidate;
    if (open_context_on((selected != nullptr ? *selected : candidates[0]).display)) return;
  }
  throw Failure(
      "{}. Drawing needs OpenGL 3.3, and --device gpu OpenGL 4.3; run, bench, forces and info work without "
      "it, on the CPU",
      candidates.empty() ? "no OpenGL driver was found" : "the graphics driver does not offer OpenGL 3.3");
}

}  // namespace sombrero::gl
