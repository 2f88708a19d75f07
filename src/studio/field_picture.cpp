#include "studio/field_picture.h"

#include <fmt/format.h>

#include "analysis/method_field.h"
#include "render/number_text.h"
#include "scene/fields.h"

namespace sombrero::studio {
namespace {

using render::ColourScale;

constexpr int kRows = 240;
constexpr int kArrowSpacing = 16;  // pixels of the field's image

/// The value to display, or NaN where there is none.
double value_of(const FieldSample& sample, const MethodField& field, FieldView view) {
  if (field.gain && sample.depth < 0) return NAN;
  switch (view) {
    case FieldView::mass:
      return sample.density > 0 ? sample.density * field.density_unit : NAN;
    case FieldView::level:
      return -sample.level_potential * field.potential_unit;
    case FieldView::potential:
      return -sample.field.w * field.potential_unit;
    default:
      return sample.depth < 0 ? NAN : sample.depth;
  }
}

/// The fraction of the colour scale that the deepest well reaches, and of the full length that the longest
/// arrow has. If it were always 1, a stronger blur or an accumulating memory would not change the picture.
double scale_fraction_of(const MethodField& field) {
  constexpr double kHalfFullGain = 0.3;
  return field.gain ? *field.gain / (*field.gain + kHalfFullGain) : 1;
}

std::string title_of(const MethodField& field, const View& view, const Scene& scene, bool empty) {
  const Units units = units_of(scene.units);
  const std::string energy = units.velocity.empty() ? "" : fmt::format("{} squared", units.velocity);
  if (view.field == FieldView::mass)
    return render::with_unit("deposited mass", unit_label(find_field("density")->units, scene));
  if (view.field == FieldView::refinement)
    return field.gain ? "one level, never refined" : "finest level, with its bricks";
  if (field.gain) return render::with_unit("depth of its image", energy);
  if (view.field == FieldView::potential) return render::with_unit("depth of the potential", energy);
  return empty ? fmt::format("level {} is not computed here", view.level)
               : render::with_unit(fmt::format("level {}'s potential well", view.level), energy);
}

ColourScale scale_for(const std::vector<double>& values, const MethodField& field, const View& view,
                      const Scene& scene) {
  ColourScale scale{.low = HUGE_VAL, .high = -HUGE_VAL, .ramp = ColourScale::Ramp::heat};
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    scale.low = std::min(scale.low, value);
    scale.high = std::max(scale.high, value);
  }
  const bool empty = scale.low > scale.high;
  if (empty) scale.low = scale.high = 1;
  scale.title =
      fmt::format("{}{}: {}", name_of(field.method), field.method == scene.method ? "" : ", standing in",
                  title_of(field, view, scene, empty));
  if (view.field == FieldView::mass) {
    scale.logarithmic = true;
    scale.high = std::pow(10, std::ceil(std::log10(scale.high)));
    scale.low = scale.high / (field.gain ? 1e3 : 1e6);  // a uniform grid spans fewer decades
  } else if (view.field == FieldView::refinement) {
    scale.low = std::max(2 * std::floor((scale.low - 1) / 2), 0.0);
    scale.high = 2 * std::ceil((scale.high + 1) / 2);
  } else if (field.gain) {
    scale.low = 0;
    scale.high = scale.high > 0 && scale_fraction_of(field) > 0 ? scale.high / scale_fraction_of(field) : 1;
  } else if (view.field == FieldView::level) {
    scale.low = std::min(scale.low, 0.0);
  }
  return scale;
}

/// A FieldImage whose rectangle fills the picture. Its pixels are not yet computed.
render::FieldImage empty_image_for(const render::Camera& camera, double aspect) {
  render::FieldImage image;
  image.size = {std::clamp(static_cast<int>(kRows * aspect), 8, 4 * kRows), kRows};
  image.across = 2 * aspect * camera.radius() * camera.right();
  image.up = 2 * camera.radius() * camera.up();
  image.corner = camera.target() - (image.across + image.up) / 2.0;
  return image;
}

std::vector<Vec3> pixel_centres(const render::FieldImage& image, int dimensions) {
  std::vector<Vec3> points;
  points.reserve(static_cast<std::size_t>(image.size.x) * image.size.y);
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x) {
      points.push_back(image.corner + image.across * ((x + 0.5) / image.size.x) +
                       image.up * ((y + 0.5) / image.size.y));
      if (dimensions == 2) points.back().z = 0;
    }
  }
  return points;
}

/// Whether a point is in a periodic image of the box, where no particles are drawn.
bool is_in_periodic_image(const Vec3& point, const Scene& scene, const render::Stage& stage) {
  Vec3 offset = point - stage.centre;
  if (scene.dimensions == 2) offset.z = 0;
  return scene.periodic > 0 && largest_coordinate(offset) > scene.periodic / 2;
}

void add_arrows(render::FieldImage& image, const std::vector<Vec3>& points, const MethodField& field,
                const Vec3& normal, const Scene& scene, const render::Stage& stage) {
  // Relative to the longest arrow. A shorter one could be mistaken for a particle.
  constexpr double kShortest = 0.06;
  double strongest = 0;
  std::vector<std::pair<Vec3, Vec3>> accelerations;
  for (int y = kArrowSpacing / 2; y < image.size.y; y += kArrowSpacing) {
    for (int x = (image.size.x / 2 + kArrowSpacing / 2) % kArrowSpacing; x < image.size.x;
         x += kArrowSpacing) {
      const std::size_t i = static_cast<std::size_t>(y) * image.size.x + x;
      const Vec3 acceleration(field.samples[i].field);
      if (is_in_periodic_image(points[i], scene, stage) || !std::isfinite(glm::length(acceleration)))
        continue;
      accelerations.emplace_back(points[i], acceleration - normal * glm::dot(acceleration, normal));
      strongest = std::max(strongest, glm::length(accelerations.back().second));
    }
  }
  // Length scales as the square root of the acceleration, so that weak ones still show their direction.
  const double longest =
      0.85 * scale_fraction_of(field) * glm::length(image.up) * kArrowSpacing / image.size.y;
  for (const auto& [position, acceleration] : accelerations) {
    const double size = glm::length(acceleration);
    if (size <= square(kShortest) * strongest) continue;
    const Vec3 half = acceleration * (longest / 2 / std::sqrt(size * strongest));
    image.arrows.emplace_back(position - half, position + half);
  }
}

}  // namespace

render::FieldImage render_field_image(Simulation& simulation, const View& view, const render::Stage& stage,
                                      double aspect, Progress& progress) {
  constexpr glm::u8vec4 kImageEdge(70, 80, 110, 255);
  constexpr render::Colour kPeriodicImageShade(0.45F, 0.45F, 0.45F, 1);
  const Scene& scene = simulation.scene();
  const render::Camera camera(view, stage, scene.axes());
  render::FieldImage image = empty_image_for(camera, aspect);
  const std::vector<Vec3> points = pixel_centres(image, scene.axes());
  const MethodField field =
      read_method_field(simulation, points, view.field, static_cast<int>(view.level), progress);

  std::vector<double> values(points.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = value_of(field.samples[i], field, view.field);
  image.scale = scale_for(values, field, view, scene);
  image.pixels.resize(values.size());
  const auto row = static_cast<std::size_t>(image.size.x);
#pragma omp parallel for
  for (std::size_t i = 0; i < values.size(); ++i) {
    const int brick = field.samples[i].brick;
    const bool at_edge = (i % row > 0 && brick != field.samples[i - 1].brick) ||
                         (i >= row && brick != field.samples[i - row].brick);
    if (at_edge && field.gain) {
      image.pixels[i] = kImageEdge;  // particles beyond the image's edge feel no force
    } else if (std::isnan(values[i])) {
      image.pixels[i] = glm::u8vec4(0);
    } else {
      render::Colour colour = image.scale.colour_at(image.scale.fraction_of(values[i]));
      if (view.field == FieldView::refinement && at_edge) colour *= 0.55F;
      if (is_in_periodic_image(points[i], scene, stage)) colour *= kPeriodicImageShade;
      image.pixels[i] = glm::u8vec4(255.0F * colour);
    }
  }
  if (view.field == FieldView::potential)
    add_arrows(image, points, field, camera.towards_eye(), scene, stage);
  return image;
}

}  // namespace sombrero::studio
