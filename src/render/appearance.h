#pragma once

#include "sombrero/core/particles.h"

namespace sombrero::render {

/// A vertex attribute beside each position.
struct Style {
  std::array<std::uint8_t, 4> tint;  // linear colour; alpha marks what is always drawn as a point
  float light;                       // its part of all the light, or of all the dust
};

/// How each particle looks, and which particles each pass draws.
struct Appearance {
  Appearance(const Identities& particles, bool show_halo);

  std::vector<Style> styles;
  std::vector<std::uint32_t> luminous;
  std::vector<std::uint32_t> dust;
  std::vector<std::uint32_t> sparkling;
};

}  // namespace sombrero::render
