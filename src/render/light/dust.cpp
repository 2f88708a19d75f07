#include "render/light/dust.h"

#include "compute/gl/timing.h"

namespace sombrero::render {

Dust::Dust()
    : streaks_({"render/dust.vert", "render/dust.geom", "render/dust.frag"}),
      discs_(GL_RGBA32F, kMaxDustDiscs, 2) {}

void Dust::bind_discs(const Subject& subject) {
  const Frame& frame = subject.frame;
  std::array<std::array<glm::vec4, kMaxDustDiscs>, 2> texels{};
  for (const DustDisc& disc : subject.landmarks->discs) {
    texels[0][disc.galaxy] = glm::dvec4(disc.centre - frame.origin, disc.radius) / frame.length;
    texels[1][disc.galaxy] = glm::dvec4(disc.velocity / frame.speed, disc.spacing / frame.length);
  }
  glBindTexture(GL_TEXTURE_2D, discs_.name());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, kMaxDustDiscs, 2, GL_RGBA, GL_FLOAT, texels.data());
  discs_.bind_sampler(kDiscsSampler);
}

void Dust::prepare(const Subject& subject, glm::ivec2 picture, double pixels_per_length) {
  constexpr double kMinRows = 48;
  bind_discs(subject);
  double finest_spacing = HUGE_VAL;
  for (const DustDisc& disc : subject.landmarks->discs)
    finest_spacing = std::min(finest_spacing, disc.spacing / subject.frame.length);

  // Wide streaks go on a coarser image, where they cost few pixels.
  if (std::exchange(picture_, picture) != picture) images_.clear();
  halvings_ = static_cast<int>(
      std::log2(std::max(std::min(finest_spacing * pixels_per_length / 2, picture.y / kMinRows), 1.0)));
  const Target& image = image_of(0);
  streaks_.set("pixels_per_length", pixels_per_length * image.height() / picture.y)
      .set("half_image", glm::vec2(image.size()) / 2.0F);
}

const Target& Dust::image_of(std::size_t slab) {
  Target& image = images_[{halvings_, slab}];
  if (image.width() == 0)
    image =
        Target(divide_up(picture_.x, 1 << halvings_), divide_up(picture_.y, 1 << halvings_), {GL_RGBA32F});
  return image;
}

void Dust::draw(const Vertices& vertices, std::size_t slab) {
  const gl::PassProfile::Pass pass("dust");
  const Target& image = image_of(slab);
  image.clear_and_draw_to();
  discs_.bind_sampler(kDiscsSampler);
  vertices.draw(streaks_, Vertices::Pass::dust);
  image.bind_samplers(kDustSampler);
}

void Dust::bind(std::size_t slabs) {
  for (std::size_t slab = 0; slab < slabs; ++slab) image_of(slab).bind_samplers(kDustSampler + slab);
}

}  // namespace sombrero::render
