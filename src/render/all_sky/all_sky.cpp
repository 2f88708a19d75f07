#include "render/all_sky/all_sky.h"

#include "compute/gl/timing.h"
#include "render/all_sky/shell_layout.glsl.h"
#include "render/shading_uniforms.h"

namespace sombrero::render {
namespace {

/// The picture's look was tuned with this many luminous particles.
constexpr double kTunedParticles = 200'000;

/// Takes positions in `frame` to offsets from the Sun along the map's axes, in units of its near_distance.
glm::mat4 to_sky_offsets(const Frame& frame, const Vantage& vantage, const SkyLens& lens) {
  const glm::dmat3 rotation = lens.scene_to_map() / vantage.near_distance;
  glm::dmat4 matrix(rotation * frame.length);
  matrix[3] = glm::dvec4(rotation * (frame.origin - vantage.sun.position()), 1);
  return matrix;
}

}  // namespace

AllSky::AllSky()
    : light_({"render/all_sky/deposit.vert", "render/all_sky/deposit.frag"}, {{"MATTER", "LIGHT"}}),
      dust_({"render/all_sky/deposit.vert", "render/all_sky/deposit.frag"}, {{"MATTER", "DUST"}}),
      develop_({"render/screen.vert", "render/all_sky/develop.frag"}),
      stars_({"render/all_sky/star.vert", "render/all_sky/star.frag"}),
      trails_({"render/all_sky/trail.vert", "render/all_sky/trail.geom", "render/trail.frag"}),
      clouds_(kCloudTexels, kCloudTexels, {GL_RGBA8}) {
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) clouds_.repeat_along(axis);
  glBindTexture(GL_TEXTURE_2D, 0);
  clouds_.fill_by(gl::Program({"render/screen.vert", "render/all_sky/clouds.frag"}));
}

// In a magnified view, the maps of the far shells cover only the picture, so that their detail follows the
// zoom. The near shells have too few particles for that.
void AllSky::set_geometry(const Subject& subject, const SkyLens& lens, int columns) {
  const Vantage& vantage = *subject.vantage;
  const glm::dvec2 half = lens.half_size();
  const double window = 1.3 * std::max(half.y, half.x / 2);
  const int first_magnified = window > 0.6 ? kShells : (window > 0.1 ? 3 : 4);
  const glm::dmat3 to_galactic =
      galactic_from_icrs() * vantage.sun.to_icrs() * glm::transpose(lens.scene_to_map());
  for (gl::Program* program : {&light_, &dust_, &develop_, &stars_}) {
    program->set("to_galactic", glm::mat4(to_galactic)).set("first_magnified", first_magnified);
    program->set("window", window).set("columns", static_cast<double>(columns));
  }
  for (gl::Program* program : {&light_, &dust_, &stars_})
    program->set("to_offset", to_sky_offsets(subject.frame, vantage, lens));
  Frame stage;
  stage.origin = subject.stage.centre;
  stage.length = subject.stage.radius;
  trails_.set("to_offset", to_sky_offsets(stage, vantage, lens));
  for (gl::Program* program : {&develop_, &stars_, &trails_}) program->set("half_size", glm::vec2(half));
  dust_.set("length_unit", subject.frame.length / vantage.near_distance);
}

void AllSky::draw_base_layer(const Subject& subject, const View& view, const Vertices& vertices, Dust& dust,
                             glm::ivec2 picture, const Target& base_layer) {
  using Pass = Vertices::Pass;
  constexpr double kGrainsToSmooth = 1.5;
  as_dots_ = view.style == PictureStyle::points;
  const bool is_natural = view.colour == Colouring::population;
  const bool has_dust = vertices.count(Pass::dust) > 0 && subject.landmarks && is_natural;
  const double luminous = std::max(vertices.count(as_dots_ ? Pass::single : Pass::light), 1);
  const int columns = luminous > 4e6 ? 2048 : (luminous > 4e5 ? 1024 : 512);
  const SkyLens lens(subject.vantage->sun, view, {Point(0), Point(picture)});
  set_geometry(subject, lens, columns);
  for (gl::Program* program : {&light_, &develop_, &stars_}) set_shading(*program, subject);

  // A particle stands for stars within about this distance of it, so none comes nearer than that.
  const double extent = 0.05 * std::cbrt(kTunedParticles / std::max(luminous, 2e4));
  light_.set("extent", extent).set("gain", view.exposure * vertices.unresolved());
  if (!as_dots_) light_maps_.fill(vertices, Pass::light, light_, columns, view.smoothing, kShellLightSampler);
  if (has_dust) {
    dust.bind_discs(subject);
    dust_.set("opacity", view.dust);
    dust_maps_.fill(vertices, Pass::dust, dust_, columns, kGrainsToSmooth, kShellDustSampler);
  }
  // A sampler that goes unread must still not be left on a texture that is being drawn into.
  if (as_dots_) clouds_.bind_samplers(kShellLightSampler);
  if (!has_dust) clouds_.bind_samplers(kShellDustSampler);
  clouds_.bind_samplers(kCloudsSampler);

  const double fine_detail = glm::smoothstep(0.3, 0.08, lens.degrees_per_pixel());
  for (gl::Program* program : {&develop_, &stars_})
    program->set("has_dust", static_cast<int>(has_dust)).set("fine_detail", fine_detail);
  develop_.set("has_light", static_cast<int>(!as_dots_)).set("natural", static_cast<int>(is_natural));
  develop_.set("edge_width", lens.half_size().y / base_layer.height());
  const gl::PassProfile::Pass pass("develop");
  base_layer.fill_by(develop_);

  // With fewer particles each is brighter, so that about as many are seen. Dots are all seen, and fade only
  // where they would crowd. Magnifying shows fainter ones.
  const double boost =
      as_dots_ ? square(std::min(1.0, 2e4 / luminous)) : std::pow(kTunedParticles / luminous, 2.0 / 3);
  stars_.set("gain", view.exposure * boost * std::min(view.zoom, 30.0));
  stars_.set("count", luminous).set("prominence", vertices.prominence()).set("resolved", vertices.resolved());
  stars_.set("as_dots", static_cast<int>(as_dots_)).set("natural", static_cast<int>(is_natural));
  stars_.set("pixel_scale", std::min<double>(picture.y, picture.x / 1.6) / 720);
  stars_.set("pixels_per_radian", glm::degrees(1 / lens.degrees_per_pixel()));
}

void AllSky::draw_stars(const Vertices& vertices, glm::vec2 crop_scale, glm::vec2 crop_shift) {
  for (gl::Program* program : {&trails_, &stars_})
    program->set("crop_scale", crop_scale).set("crop_shift", crop_shift);
  vertices.draw_trails(trails_);
  // Any luminous particle may come near. Clusters and black holes have no light, and are in the other list.
  if (!as_dots_) vertices.draw(stars_.set("skips_luminous", 0), Vertices::Pass::light);
  vertices.draw(stars_.set("skips_luminous", static_cast<int>(!as_dots_)), Vertices::Pass::single);
}

}  // namespace sombrero::render
