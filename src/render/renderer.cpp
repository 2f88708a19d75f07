#include "render/renderer.h"

#include "compute/gl/timing.h"
#include "render/image_pen.h"
#include "render/light/slabs.h"
#include "render/overlay.h"
#include "render/shading_uniforms.h"
#include "sombrero/core/errors.h"

namespace sombrero::render {
namespace {

/// Sets the uniforms of project.glsl.
void set_projection(gl::Program& program, const Subject& subject, const glm::mat4& matrix, Slab slab = {}) {
  program.set("to_clip", matrix).set("slab", glm::vec2(slab.nearest, slab.farthest));
  program.set("periodic", static_cast<int>(subject.frame.periodic));
  program.set("wrap_centre", glm::vec3((subject.stage.centre - subject.frame.origin) / subject.frame.length));
}

}  // namespace

Renderer::Renderer(Accumulation accumulation)
    : stars_({"render/star.vert", "render/star.frag"}),
      dots_({"render/dot.vert", "render/dot.frag"}),
      sky_({"render/sky.vert", "render/sky.frag"}),
      quad_({"render/quad.vert", "render/quad.frag"}),
      trail_({"render/trail.vert", "render/trail.frag"}),
      light_(accumulation) {}

gl::Program& Renderer::tone_mapper_for(const std::string& variant) {
  if (!tone_mappers_.contains(variant))
    tone_mappers_.emplace(variant,
                          gl::Program({"render/screen.vert", "render/tone_map.frag"}, {{"LIGHT", variant}}));
  return tone_mappers_.at(variant);
}

void Renderer::draw_quad(const glm::mat4& corner_to_clip) {
  quad_.set("corner_to_clip", corner_to_clip).use();
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void Renderer::draw_field(const std::shared_ptr<const FieldImage>& field, const glm::dmat4& scene_to_clip) {
  if (field_ != field) {
    if (!field_ || field_->size != field->size)
      field_texture_ = gl::Texture(GL_RGBA8, field->size.x, field->size.y);
    field_ = field;
    field_texture_.bind_sampler(kQuadSampler);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, field->size.x, field->size.y, GL_RGBA, GL_UNSIGNED_BYTE,
                    field->pixels.data());
  }
  base_layer_.clear_and_draw_to();
  field_texture_.bind_sampler(kQuadSampler);
  draw_quad(scene_to_clip * glm::dmat4(glm::dvec4(field->across, 0), glm::dvec4(field->up, 0), glm::dvec4(0),
                                       glm::dvec4(field->corner, 1)));
}

void Renderer::draw_smooth_light(const Subject& subject, const View& view, const Camera& camera,
                                 const Canvas& canvas) {
  const glm::ivec2 size = base_layer_.size();
  const double pixels_per_length = size.y / (2 * camera.radius());
  const bool false_colour = view.colour != Colouring::population;
  const bool has_dust =
      vertices_.count(Pass::dust) > 0 && subject.landmarks && subject.velocities && !false_colour;
  const std::vector<Slab> slabs =
      has_dust ? slabs_of(subject.landmarks->positions, camera.to_clip(Frame(), canvas.aspect()))
               : std::vector<Slab>(1);
  if (slabs.size() > 1 && behind_[0].size() != size) {
    for (Target& target : behind_) target = Target(size.x, size.y, {GL_RGBA32F});
  }
  light_.prepare(vertices_, size);
  if (has_dust) dust_.prepare(subject, size, pixels_per_length * subject.frame.length);

  // Light is normalised per square stage radius, so it depends on neither the zoom nor the picture's size.
  const double unresolved = vertices_.unresolved();
  for (gl::Program* program : light_.accumulation_programs()) {
    set_shading(*program, subject);
    program->set("gain", view.exposure * square(pixels_per_length * subject.stage.radius) * unresolved);
    program->set("has_dust", static_cast<int>(has_dust));
  }
  const char* const dusty = slabs.size() > 1 ? "LAYERED" : "DUSTY";
  gl::Program& tone_mapper = tone_mapper_for(false_colour ? "FALSE_COLOUR" : (has_dust ? dusty : "CLEAR"));
  set_shading(tone_mapper, subject);
  tone_mapper.set("opacity", view.dust).set("grading", vertices_.is_uniform() ? 1 - vertices_.resolved() : 0);

  const glm::mat4 matrix = camera.to_clip(subject.frame, canvas.aspect());
  std::array<glm::vec2, kMaxSlabs> depths{};
  glBlendFunc(GL_ONE, GL_ONE);
  for (std::size_t k = 0; k < slabs.size(); ++k) {
    const bool is_last = k + 1 == slabs.size();
    depths[k] = {slabs[k].nearest, slabs[k].farthest};
    set_projection(dust_.program(), subject, matrix, slabs[k]);
    if (has_dust) dust_.draw(vertices_, k);
    for (gl::Program* program : light_.accumulation_programs())
      set_projection(*program, subject, matrix, slabs[k]);
    light_.add(vertices_);
    light_.smooth(view, tone_mapper);
    const gl::PassProfile::Pass pass("develop");
    // The first slab reads nothing there, but the sampler must not be left on the texture that it draws into.
    behind_[(k + 1) % 2].bind_samplers(kBehindSampler);
    tone_mapper.set("is_first", static_cast<int>(k == 0)).set("is_last", static_cast<int>(is_last));
    (is_last ? base_layer_ : behind_[k % 2]).fill_by(tone_mapper);
  }
  if (has_dust) dust_.bind(slabs.size());
  stars_.set("slabs", has_dust ? static_cast<int>(slabs.size()) : 0).set("slab_depths", depths);
  stars_.set("opacity", view.dust).set("resolved", vertices_.resolved());
  stars_.set("gain", std::pow(view.exposure, 0.25)).set("natural", static_cast<int>(!false_colour));
}

void Renderer::draw_base_layer(const Subject& subject, const View& view, const Canvas& canvas) {
  constexpr double kSkyObjects = 520;  // in a square picture
  const AppearanceInputs inputs(subject, view, canvas.single_stars);
  vertices_.update(subject, inputs);
  const glm::ivec2 size(divide_up(canvas.width, canvas.coarseness),
                        divide_up(canvas.height, canvas.coarseness));
  if (base_layer_.size() != size) base_layer_ = Target(size.x, size.y, {GL_RGBA8});
  glEnable(GL_PROGRAM_POINT_SIZE);
  from_sun_ = subject.is_seen_from_sun(view);
  if (from_sun_) {
    if (!all_sky_) all_sky_.emplace();
    return all_sky_->draw_base_layer(subject, view, vertices_, dust_, {canvas.width, canvas.height},
                                     base_layer_);
  }

  const Camera camera(view, subject.stage, subject.dimensions);
  as_dots_ = inputs.view.style == PictureStyle::points;
  gl::Program& single = as_dots_ ? dots_ : stars_;
  set_projection(single, subject, camera.to_clip(subject.frame, canvas.aspect()));
  set_shading(single, subject);
  single.set("pixel_scale", canvas.height / 720.0).set("prominence", vertices_.prominence());
  dots_.set("crowding", vertices_.count(Pass::single) / view.exposure);
  dots_.set("over_field", static_cast<int>(subject.field != nullptr));

  Frame stage;
  stage.origin = subject.stage.centre;
  stage.length = subject.stage.radius;
  trail_.set("to_clip", glm::mat4(camera.to_clip(stage, canvas.aspect())));

  sky_objects_ = view.sky && !subject.field ? static_cast<int>(kSkyObjects * canvas.aspect()) : 0;
  sky_.set("pixel_scale", canvas.height / 720.0).set("aspect", canvas.aspect());
  sky_.set("turn", subject.dimensions == 3 ? glm::vec2(view.azimuth, view.elevation) : glm::vec2(0));
  sky_.set("roll", glm::vec2(std::cos(glm::radians(view.roll)), std::sin(glm::radians(view.roll))));

  if (subject.field) return draw_field(subject.field, camera.to_clip(Frame(), canvas.aspect()));
  if (as_dots_) return base_layer_.clear_and_draw_to();
  draw_smooth_light(subject, view, camera, canvas);
}

void Renderer::compose(const Canvas& canvas, glm::ivec2 corner, glm::ivec2 size) {
  const gl::PassProfile::Pass pass("stars and trails");
  glBindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
  glViewport(canvas.left, 0, size.x, size.y);
  const glm::vec2 scale = glm::vec2(canvas.width, canvas.height) / glm::vec2(size);
  const glm::vec2 shift = scale - 1.0F - 2.0F * glm::vec2(corner) / glm::vec2(size);
  base_layer_.bind_samplers(kQuadSampler);
  draw_quad({{2 * scale.x, 0, 0, 0}, {0, 2 * scale.y, 0, 0}, glm::vec4(0), glm::vec4(shift - scale, 0, 1)});

  for (gl::Program* program : {&sky_, &trail_, &stars_, &dots_})
    program->set("crop_scale", scale).set("crop_shift", shift);
  glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ONE);  // screen blending, which never exceeds white
  glLineWidth(
      static_cast<float>(std::max(1.0, std::round(canvas.height / 900.0 * (1 + vertices_.prominence())))));
  if (from_sun_) return all_sky_->draw_stars(vertices_, scale, shift);
  vertices_.draw_attributeless(sky_, sky_objects_);
  vertices_.draw_trails(trail_);
  if (as_dots_) glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  vertices_.draw(as_dots_ ? dots_ : stars_, Pass::single);
}

void Renderer::draw(const Subject& subject, const View& view, const Canvas& canvas) {
  draw_base_layer(subject, view, canvas);
  compose(canvas, {0, 0}, {canvas.width, canvas.height});
}

Image Renderer::photograph(const Subject& subject, const View& view, int width, int height) {
  constexpr int kMaxLightSide = 2560;  // smooth light has no finer detail, and costs 100 bytes per pixel
  constexpr int kMaxTileSide = 2048;
  if (view.from_sun != SunView::off && subject.vantage && !subject.vantage->fault.empty())
    throw InputError("{}", subject.vantage->fault);
  const glm::ivec2 whole(width, height);
  const glm::ivec2 tile = glm::min(whole, kMaxTileSide);
  // A star whose centre is outside a tile is clipped, so tiles overlap by the largest star's radius.
  const int overlap = tile == whole ? 0 : height / 24 + 2;
  const Target tile_target(tile.x + 2 * overlap, tile.y + 2 * overlap, {GL_RGBA8});
  const Canvas canvas{tile_target.framebuffer(), width, height,
                      divide_up(std::max(width, height), kMaxLightSide)};
  draw_base_layer(subject, view, canvas);

  Image image{width, height, std::vector<std::uint8_t>(std::size_t{3} * width * height)};
  for (int bottom = 0; bottom < height; bottom += tile.y) {
    for (int left = 0; left < width; left += tile.x) {
      compose(canvas, glm::ivec2(left, bottom) - overlap, tile + 2 * overlap);
      const Image part = read_pixels(tile_target.framebuffer(), tile_target.width(), tile_target.height());
      for (int y = 0; y < std::min(tile.y, height - bottom); ++y) {
        std::copy_n(&part.rgb[std::size_t{3} * ((part.height - 1 - overlap - y) * part.width + overlap)],
                    3 * std::min(tile.x, width - left),
                    &image.rgb[3 * (static_cast<std::size_t>(height - 1 - bottom - y) * width + left)]);
      }
    }
  }
  pulse_.wait();  // a lost device gives black
  ImagePen pen(image, std::max(static_cast<float>(height) / 40, 11.0F));
  const Rect area{Point(0), Point(whole)};
  draw_overlay(pen, subject, view, Lens(subject, view, area), area);
  return image;
}

}  // namespace sombrero::render
