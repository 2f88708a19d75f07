#include "app/quality.h"

#include "compute/gl/context.h"
#include "engine/driver_cache.h"
#include "sombrero/engine/loading.h"
#include "studio/frame_timing.h"

namespace sombrero::app {
namespace {

bool keeps_up_at(Quality quality, glm::ivec2 pixels) {
  constexpr double kMaxFrameSeconds = 1.0 / 30;
  constexpr double kTimingSeconds = 0.1;
  const QualityLimits limits = limits_of(quality);
  Source input = open_source("sombrero-3d");
  input.scene.particles = std::min(input.scene.particles, limits.particles);
  Snapshot start = start_of(input);
  const render::Stage stage = render::stage_for(input.scene, start.particles, start.halos);
  Simulation simulation(input.scene, std::move(start));
  const studio::PictureSize size{pixels, divide_up(pixels.y, limits.light_rows)};
  return studio::time_drawing(simulation, stage, size, kTimingSeconds, true).seconds < kMaxFrameSeconds;
}

}  // namespace

Quality measure_quality(glm::ivec2 pixels) {
  if (gl::require_device().is_software) return Quality::low;
  const std::string key = fmt::format("quality_at_{}_megapixels", divide_up(pixels.x * pixels.y, 1'000'000));
  const auto* known = std::find(kQualityNames.begin() + 1, kQualityNames.end(), read_driver_cache(key));
  if (known != kQualityNames.end()) return static_cast<Quality>(known - kQualityNames.begin());
  const Quality best = keeps_up_at(Quality::high, pixels)     ? Quality::high
                       : keeps_up_at(Quality::medium, pixels) ? Quality::medium
                                                              : Quality::low;
  write_driver_cache(key, std::string(kQualityNames[static_cast<std::size_t>(best)]));
  return best;
}

}  // namespace sombrero::app
