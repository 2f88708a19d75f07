#include "render/palette.h"

#include <algorithm>

namespace sombrero::render {
namespace {

Colour from_hex(std::uint32_t rgb) { return Colour(rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255) / 255.0F; }

}  // namespace

Colour distinct_colour(std::size_t index) {
  constexpr std::array<std::uint32_t, 8> kColours = {0xffa94d, 0x5aa9ff, 0x6fe3a0, 0xff6f91,
                                                     0xc08cff, 0xf5e663, 0x5fe3e8, 0xc9ccd6};
  return from_hex(kColours[index % kColours.size()]);
}

// In the order of Component. Old stars are warm, and young ones blue.
Colour population_colour(Component component) {
  constexpr std::array<std::uint32_t, kComponentNames.size()> kColours = {
      0xdce2ff, 0xbad3ff, 0xffe2ba, 0xaf86e2, 0xffd0b6, 0xfff5e2, 0xfff0d6, 0xbad3ff, 0xffafa8};
  return from_hex(kColours[static_cast<std::size_t>(component)]);
}

float ColourScale::fraction_of(double value) const {
  const double fraction =
      logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return fraction > 0 ? static_cast<float>(std::min(fraction, 1.0)) : 0;  // NaN also gives 0
}

Colour ColourScale::colour_at(float fraction) const {
  constexpr std::array<std::uint32_t, kStops> kHues = {0x6a4dff, 0x2f9bff, 0x35ffc8,
                                                       0xe6ff3d, 0xff9a26, 0xff3340};
  constexpr std::array<std::uint32_t, kStops> kHeat = {0x05050f, 0x2b1560, 0x7d2579,
                                                       0xd24a5a, 0xf99c48, 0xfdf4c0};
  const auto& stops = ramp == Ramp::hues ? kHues : kHeat;
  const float position = fraction * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
  return glm::mix(from_hex(stops[below]), from_hex(stops[below + 1]), position - static_cast<float>(below));
}

}  // namespace sombrero::render
