#include "studio/tools/brush.h"
#include "engine/simulation_access.h"

namespace sombrero::studio {
namespace {

constexpr float kBristleRadius = 0.55F;  // in brush radii; six bristles surround a seventh
constexpr float kPickUp = 0.12F;         // the fraction of a wet bristle's paint that one dab replaces

}  // namespace

float Stroke::distance_to(render::Point point) const {
  const render::Point along = to - from;
  const float part = glm::dot(point - from, along) / std::max(glm::dot(along, along), 1e-6F);
  return glm::distance(point, from + along * std::clamp(part, 0.0F, 1.0F));
}

struct Brush::Star {
  std::uint32_t index;
  render::Point point;
  glm::vec3 base_colour;
  render::Colour paint_colour;  // with premultiplied alpha
  glm::vec3 velocity;
};

void Brush::dab(Bristle& bristle, render::Point centre, const Stroke& stroke, std::vector<Star>& stars) {
  std::vector<std::pair<Star*, float>> touched;
  glm::vec4 colour(0);
  glm::vec4 velocity(0);
  for (Star& star : stars) {
    const float distance2 =
        glm::dot(star.point - centre, star.point - centre) / square(kBristleRadius * stroke.radius);
    if (distance2 >= 1) continue;
    const float weight = square(1 - distance2);
    touched.emplace_back(&star, weight);
    // A bristle picks up paint more readily than a star's base colour.
    colour +=
        weight * (star.paint_colour + 0.2F * (1 - star.paint_colour.a) * glm::vec4(star.base_colour, 1));
    velocity += weight * glm::vec4(star.velocity, 1);
  }
  if (velocity.w == 0) return;
  if (stroke.wet) {
    bristle.colour = glm::mix(bristle.colour, glm::vec3(colour) / colour.w, kPickUp * colour.w / velocity.w);
    const glm::vec3 mean = glm::vec3(velocity) / velocity.w;
    bristle.velocity = glm::mix(bristle.velocity.value_or(mean), mean, kPickUp);
  }
  for (const auto& [star, weight] : touched) {
    const float flow = weight * stroke.pressure * (stroke.wet ? 0.4F : 0.9F);
    star->paint_colour = glm::mix(star->paint_colour, render::Colour(bristle.colour, 1), flow);
    if (stroke.wet) star->velocity = glm::mix(star->velocity, *bristle.velocity, flow / 2);
  }
}

void Brush::follow_rows(const RowMap& moved, std::size_t count) {
  if (!paint_ || moved.keeps_rows()) return;
  render::Paint paint(count);
  moved.carry(*paint_, paint);
  paint_ = std::make_shared<const render::Paint>(std::move(paint));
}

std::vector<Brush::Kick> Brush::drag(const Stroke& stroke, Simulation& simulation,
                                     const render::Subject& subject, const View& view,
                                     const render::Lens& lens) {
  if (stroke.starts || !stroke.wet) bristles_.fill({stroke.colour});
  render::Paint paint = paint_ ? *paint_ : render::Paint();
  paint.resize(std::max(paint.size(), simulation.size()));

  std::vector<Star> stars;
  const std::span<const Record> positions = simulation.arrays().read(subject.positions);
  for (std::uint32_t i = 0; i < simulation.size(); ++i) {
    const Component component = subject.identities->component[i];
    const std::optional<render::Point> point = lens.to_pixel(subject.display_position(positions[i]));
    if (!view.shows(component) || !point || stroke.distance_to(*point) > stroke.radius) continue;
    const render::Colour paint_colour = render::Colour(paint[i]) / 255.0F;
    stars.push_back({i,
                     *point,
                     render::population_colour(component),
                     {glm::vec3(paint_colour) * paint_colour.a, paint_colour.a}});
  }
  const std::span<const Record> velocities = simulation.arrays().read(simulation.state().velocities());
  const auto velocity_of = [&](const Star& star) {
    return glm::vec3(subject.frame.speed * Vec3(velocities[star.index]));
  };
  for (Star& star : stars) star.velocity = velocity_of(star);

  const int dabs =
      std::max(static_cast<int>(std::ceil(3 * glm::distance(stroke.from, stroke.to) / stroke.radius)), 1);
  for (int k = 1; k <= dabs; ++k) {
    const render::Point centre =
        glm::mix(stroke.from, stroke.to, static_cast<float>(k) / static_cast<float>(dabs));
    for (std::size_t b = 0; b < bristles_.size(); ++b) {
      const double angle = kPi / 3 * static_cast<double>(b);
      const float out = b == 0 ? 0 : (1 - kBristleRadius) * stroke.radius;
      dab(bristles_[b], centre + out * render::Point(std::cos(angle), std::sin(angle)), stroke, stars);
    }
  }

  std::vector<Kick> kicks;
  for (const Star& star : stars) {
    if (star.paint_colour.a > 0)
      paint[star.index] =
          255.0F * render::Colour(glm::vec3(star.paint_colour) / star.paint_colour.a, star.paint_colour.a) +
          0.5F;
    if (star.velocity != velocity_of(star)) kicks.emplace_back(star.index, star.velocity - velocity_of(star));
  }
  paint_ = std::make_shared<const render::Paint>(std::move(paint));
  return kicks;
}

}  // namespace sombrero::studio
