#include "sombrero/render/renderer.h"

#include "sombrero/core/errors.h"
#include "sombrero/gl/context.h"

namespace sombrero::render {
namespace {

constexpr int kTopLevelPixels = 12;    // the pyramid of light stops near this height,
constexpr int kNearbyDustPixels = 50;  // and that of dust near this

const void* byte_offset(std::size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr): OpenGL's convention
}

}  // namespace

Renderer::Renderer()
    : dust_({"dust.vert", "dust.frag"}),
      light_({"light.vert", "light.frag"}),
      halve_({"screen.vert", "halve.frag"}),
      refine_({"screen.vert", "refine.frag"}),
      develop_({"screen.vert", "develop.frag"}),
      sparkle_({"sparkle.vert", "sparkle.frag"}) {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  vertices_ = gl::Handle<GLuint, gl::destroy_vertex_array>(name);
}

void Renderer::dress(const Subject& subject, bool show_halo) {
  if (subject.identities == dressed_ && show_halo == dressed_halo_) return;
  const Appearance appearance(*subject.identities, show_halo);
  const auto list = [](const std::vector<std::uint32_t>& indices) {
    return IndexList{gl::Buffer(indices.size() * sizeof(std::uint32_t), indices.data(), GL_STATIC_DRAW),
                     static_cast<GLsizei>(indices.size())};
  };
  styles_ = gl::Buffer(appearance.styles.size() * sizeof(Style), appearance.styles.data(), GL_STATIC_DRAW);
  luminous_ = list(appearance.luminous);
  grains_ = list(appearance.dust);
  sparkling_ = list(appearance.sparkling);
  dressed_ = subject.identities;
  dressed_halo_ = show_halo;
}

void Renderer::bind_particles(const Subject& subject) {
  const std::span<const Record> records = subject.positions->host_records();
  if (!records.empty() && uploaded_.lock() != subject.positions) {
    if (host_positions_.size() != records.size_bytes())
      host_positions_ = gl::Buffer(records.size_bytes(), nullptr, GL_STREAM_DRAW);
    host_positions_.write(records.data(), records.size_bytes());
    uploaded_ = subject.positions;
  }
  glBindVertexArray(vertices_.get());
  glBindBuffer(GL_ARRAY_BUFFER, records.empty() ? subject.positions->gl_buffer() : host_positions_.name());
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(Record), nullptr);
  glBindBuffer(GL_ARRAY_BUFFER, styles_.name());
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Style), nullptr);
  glVertexAttribPointer(2, 1, GL_FLOAT, GL_FALSE, sizeof(Style), byte_offset(offsetof(Style, light)));
  for (const GLuint attribute : {0, 1, 2}) glEnableVertexAttribArray(attribute);
}

// Full floats throughout: half floats stop adding after 2,048 equal contributions.
void Renderer::fit_targets(int width, int height) {
  if (developed_.width() == width && developed_.height() == height) return;
  dust_levels_.clear();
  light_levels_.clear();
  smooth_levels_.clear();
  for (int w = width, h = height; light_levels_.size() < 2 || h > kTopLevelPixels / 2;
       w = divide_up(w, 2), h = divide_up(h, 2)) {
    if (dust_levels_.empty() || h > kNearbyDustPixels / 2) dust_levels_.push_back(Target(w, h, {GL_RGBA32F}));
    smooth_levels_.push_back(light_levels_.empty() ? Target() : Target(w, h, {GL_RGBA32F, GL_R32F}));
    light_levels_.push_back(Target(w, h, {GL_RGBA32F, GL_R32F}));
  }
  developed_ = Target(width, height, {GL_RGBA8});
}

void Renderer::draw_points(const gl::Program& program, const IndexList& points) {
  program.use();
  glEnable(GL_BLEND);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, points.buffer.name());
  if (points.count > 0) glDrawElements(GL_POINTS, points.count, GL_UNSIGNED_INT, nullptr);
  glDisable(GL_BLEND);
}

void Renderer::draw_screen(const gl::Program& program, const Target& target) {
  target.draw_to();
  program.use();
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

const Target& Renderer::draw_dust(double stage_pixels, double strength) {
  // Grains are sized to overlap, and all of them together darken a fixed part of the stage. Large grains go
  // on a coarser level, where they cost few pixels.
  const double grain_pixels = 3.2 * stage_pixels / std::sqrt(grains_.count);
  const int last = static_cast<int>(dust_levels_.size()) - 1;
  const int first = std::clamp(static_cast<int>(std::log2(grain_pixels / 2)), 0, last);
  const double shrink = static_cast<double>(dust_levels_[first].height()) / dust_levels_[0].height();
  dust_.set("grain_pixels", shrink * grain_pixels)
      .set("opacity", 1.1 * strength * square(shrink * stage_pixels));
  dust_levels_[first].clear_and_draw_to();
  draw_points(dust_, grains_);
  for (int level = first + 1; level <= last; ++level) {
    dust_levels_[level - 1].bind_samplers(0);
    dust_levels_[level - 1].bind_samplers(1);
    draw_screen(halve_, dust_levels_[level]);
  }
  return dust_levels_[first];
}

void Renderer::smooth_light(const View& view) {
  const int top = static_cast<int>(light_levels_.size()) - 1;
  for (int level = 1; level <= top; ++level) {
    light_levels_[level - 1].bind_samplers(0);
    draw_screen(halve_, light_levels_[level]);
  }
  for (int level = top - 1; level >= 0; --level) {
    light_levels_[level].bind_samplers(0);
    (level + 1 == top ? light_levels_ : smooth_levels_)[level + 1].bind_samplers(2);
    gl::Program& program = level == 0 ? develop_ : refine_;
    program.set("level_area", std::exp2(2.0 * level)).set("bloom", view.bloom).set("plenty", view.smoothing);
    program.set("least_trust", std::clamp(2 - light_levels_[level].height() / 18.0, 0.0, 1.0));
    draw_screen(program, level == 0 ? developed_ : smooth_levels_[level]);
  }
}

void Renderer::draw(const Subject& subject, const View& view, const Canvas& canvas) {
  dress(subject, view.show_halo);
  bind_particles(subject);
  fit_targets(divide_up(canvas.width, canvas.coarseness), divide_up(canvas.height, canvas.coarseness));

  const Camera camera(view, subject.stage, subject.dimensions);
  glm::dmat4 to_clip = camera.to_clip(subject.frame, static_cast<double>(canvas.width) / canvas.height);
  for (int column = 0; column < 4; ++column)
    to_clip[column].x += to_clip[column].w * canvas.left_margin / canvas.width;
  const bool has_dust = grains_.count > 0 && view.dust > 0;
  for (gl::Program* program : {&dust_, &light_, &sparkle_, &develop_}) {
    program->set("to_clip", glm::mat4(to_clip)).set("has_dust", static_cast<int>(has_dust));
    program->set("periodic", static_cast<int>(subject.frame.periodic));
    program->set("wrap_centre",
                 glm::vec3((subject.stage.centre - subject.frame.origin) / subject.frame.length));
  }
  glEnable(GL_PROGRAM_POINT_SIZE);
  glBlendFunc(GL_ONE, GL_ONE);

  // Light is measured per square stage radius, so it depends on neither the zoom nor the picture's size.
  const double stage_pixels = developed_.height() / 2.0 * subject.stage.radius / camera.radius();
  (has_dust ? draw_dust(stage_pixels, view.dust) : dust_levels_.back()).bind_samplers(4);
  dust_levels_.back().bind_samplers(0);
  light_levels_[0].clear_and_draw_to();
  // A few bodies are points, not a glow.
  const double prominence = std::clamp(1.25 - 0.3 * std::log10(std::max(sparkling_.count, 1)), 0.0, 1.0);
  draw_points(
      light_.set("gain", view.exposure * square(stage_pixels) * std::min(1.0, 2 * square(1 - prominence))),
      luminous_);
  smooth_light(view);

  glBindFramebuffer(GL_READ_FRAMEBUFFER, developed_.framebuffer());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas.framebuffer);
  glBlitFramebuffer(0, 0, developed_.width(), developed_.height(), 0, 0, canvas.width, canvas.height,
                    GL_COLOR_BUFFER_BIT, GL_LINEAR);
  glViewport(0, 0, canvas.width, canvas.height);
  glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ONE);  // adds, but never past white
  sparkle_.set("pixel_scale", canvas.height / 720.0).set("gain", std::pow(view.exposure, 0.25));
  sparkle_.set("prominence", prominence);
  draw_points(sparkle_, sparkling_);
}

Image Renderer::photograph(const Subject& subject, const View& view, int width, int height) {
  const int largest = gl::require_device().largest_texture;
  if (std::max(width, height) > largest) {
    throw InputError("a picture can be at most {} pixels a side on this device, not {}x{}", largest, width,
                     height);
  }
  const Target picture(width, height, {GL_RGBA8});
  // Smooth light has no detail beyond this, and costs 70 bytes a pixel.
  constexpr int kFinestLight = 2560;
  draw(subject, view,
       {picture.framebuffer(), width, height, 0, divide_up(std::max(width, height), kFinestLight)});
  return read_pixels(picture.framebuffer(), width, height);
}

}  // namespace sombrero::render
