#pragma once

#include "compute/gl/context.h"
#include "render/renderer.h"
#include "sombrero/models/generate.h"
#include "studio/observer.h"
#include "support/samples.h"

namespace sombrero::test {

inline Image picture_of(const Scene& scene, Snapshot start, glm::ivec2 size,
                        render::Accumulation adding = render::Accumulation::fastest) {
  gl::require_device();
  studio::Observer observer(render::stage_for(scene, start.particles));
  Simulation simulation(scene, std::move(start));
  observer.refresh(simulation, scene.view, static_cast<double>(size.x) / size.y);
  return render::Renderer(adding).photograph(observer.subject(simulation), scene.view, size.x, size.y);
}

inline Image picture_of(const Scene& scene, int height = 180) {
  return picture_of(scene, generate(scene), {height * 16 / 9, height});
}

inline Vec3 pixel_of(const Image& image, int column, int row) {
  const std::uint8_t* rgb = &image.rgb.at(std::size_t{3} * (row * image.width + column));
  return {rgb[0], rgb[1], rgb[2]};
}

/// The mean colour of a rectangle, given in fractions of the picture from its top left.
inline Vec3 mean_colour(const Image& image, double x, double y, double width, double height) {
  glm::dvec4 sum(0);
  for (int row = static_cast<int>(y * image.height); row < (y + height) * image.height; ++row) {
    for (int column = static_cast<int>(x * image.width); column < (x + width) * image.width; ++column)
      sum += glm::dvec4(pixel_of(image, column, row), 1);
  }
  return Vec3(sum) / sum.w;
}

inline double brightness(const Image& image, double x, double y, double width, double height) {
  return mean_colour(image, x, y, width, height).g;
}

}  // namespace sombrero::test
