#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "render/appearance.h"

namespace sombrero::app {

enum class Quality { automatic, low, medium, high };
inline constexpr std::array<std::string_view, 4> kQualityNames = {"auto", "low", "medium", "high"};

/// What a quality allows.
struct QualityLimits {
  std::int64_t particles;  // a generated scene that asks for more opens with this many
  int light_rows;          // the maximum height of the smooth light's image
  int single_stars;

  /// Hydrodynamic gas costs several times as much to step, and to draw as dust.
  [[nodiscard]] std::int64_t particles_in(const Scene& scene) const {
    return scene.gas.flows() ? particles / 3 : particles;
  }
};

/// For any quality but `automatic`.
inline QualityLimits limits_of(Quality quality) {
  if (quality == Quality::low) return {30'000, 180, 4500};
  if (quality == Quality::medium) return {60'000, 360, render::kDefaultSingleStars};
  return {INT64_MAX, 1440, render::kDefaultSingleStars};
}

/// Resolves `automatic`: the highest quality at which this GPU steps and draws the default scene at 30 frames
/// per second in a window of this size. It is measured once per driver. A software renderer gets `low`.
Quality measure_quality(glm::ivec2 pixels);

}  // namespace sombrero::app
