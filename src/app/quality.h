#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "sombrero/render/appearance.h"

namespace sombrero::app {

enum class Quality { automatic, low, medium, high };
inline constexpr std::array<std::string_view, 4> kQualityNames = {"auto", "low", "medium", "high"};

/// What a quality allows.
struct Allowance {
  std::int64_t particles;  // a generated scene with more opens with this many,
  double refinement;       // with this in place of the usual refinement,
  std::int64_t grid;       // and with this in place of blur's usual grid in open 3D space
  int light_rows;          // the most rows of smooth light
  int single_stars;
};

inline Allowance allowance_of(Quality quality, bool software_renderer) {
  if (quality == Quality::low || (quality == Quality::automatic && software_renderer))
    return {16'000, 0.15, 32, 180, 4500};
  if (quality == Quality::medium) return {60'000, 0.5, 0, 360, render::kUsualSingleStars};
  return {INT64_MAX, 1, 0, 1440, render::kUsualSingleStars};
}

}  // namespace sombrero::app
