#pragma once

#include <string>

#include "render/pen.h"
#include "sombrero/core/particles.h"

namespace sombrero::render {

inline constexpr Colour kInk(0.92F, 0.93F, 0.96F, 1);
inline constexpr Colour kFaintInk(0.58F, 0.61F, 0.68F, 1);
inline constexpr Colour kPaper(0.06F, 0.065F, 0.085F, 1);
inline constexpr Colour kAccent(0.95F, 0.74F, 0.38F, 1);

/// Colours that are easy to tell apart; they repeat after eight.
Colour distinct_colour(std::size_t index);
Colour population_colour(Component component);

/// Maps a quantity to colours.
struct ColourScale {
  /// `hues` are all bright, so they can tint light; `heat` runs from black to white, for images.
  enum class Ramp { hues, heat };
  static constexpr int kStops = 6;  // of each ramp

  std::string title;  // with its unit
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  Ramp ramp = Ramp::hues;

  /// A value's position on the scale, from 0 to 1.
  [[nodiscard]] float fraction_of(double value) const;
  [[nodiscard]] Colour colour_at(float fraction) const;
};

}  // namespace sombrero::render
