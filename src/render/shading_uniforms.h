#pragma once

#include "compute/gl/program.h"
#include "render/render_layout.glsl.h"
#include "render/subject.h"

namespace sombrero::render {

static_assert(kRampStops == ColourScale::kStops);

inline std::vector<float> stops_of(const ColourScale& scale) {
  std::vector<float> channels;
  for (int stop = 0; stop < ColourScale::kStops; ++stop) {
    const Colour colour = scale.colour_at(static_cast<float>(stop) / (ColourScale::kStops - 1));
    channels.insert(channels.end(), {colour.r, colour.g, colour.b});
  }
  return channels;
}

/// Sets the uniforms of shade.glsl.
inline void set_shading(gl::Program& program, const Subject& subject) {
  program.set("shaded", static_cast<int>(subject.shading != nullptr));
  if (!subject.shading) return;
  const ColourScale& scale = subject.shading->scale;
  const glm::vec2 from_speed = glm::dvec2(subject.frame.speed, -scale.low) / (scale.high - scale.low);
  program.set("ramp", stops_of(scale));
  program.set("shade_map", subject.velocities ? from_speed : glm::vec2(1, 0));
}

}  // namespace sombrero::render
