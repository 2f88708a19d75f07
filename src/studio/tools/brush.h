#pragma once

#include "particles/row_map.h"
#include "render/lens.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// A straight segment of the brush's path, in pixels.
struct Stroke {
  render::Point from{0}, to{0};
  float radius = 1;
  float pressure = 1;  // from 0 to 1
  render::Colour colour{1};
  bool wet = false;
  bool starts = false;  // whether this is the first segment of a path

  [[nodiscard]] float distance_to(render::Point point) const;
};

/// Colours the stars that it passes over. When wet, each bristle also picks up their colour and velocity, and
/// deposits some of both further along the stroke.
class Brush {
 public:
  /// A particle, and the change of its velocity in scene units.
  using Kick = std::pair<std::uint32_t, Vec3>;

  /// Paints only the particles that the view shows. Returns the velocity kicks for the caller to apply.
  std::vector<Kick> drag(const Stroke& stroke, Simulation& simulation, const render::Subject& subject,
                         const View& view, const render::Lens& lens);

  /// Keeps the paint on its particles, of which there are now `count`.
  void follow_rows(const RowMap& moved, std::size_t count);
  void clear_paint() { paint_ = nullptr; }
  [[nodiscard]] const std::shared_ptr<const render::Paint>& paint() const { return paint_; }

 private:
  struct Star;
  struct Bristle {
    glm::vec3 colour{0};
    std::optional<glm::vec3> velocity;  // in scene units; none until it has touched a star
  };

  static void dab(Bristle& bristle, render::Point centre, const Stroke& stroke, std::vector<Star>& stars);

  std::array<Bristle, 7> bristles_;
  std::shared_ptr<const render::Paint> paint_;
};

}  // namespace sombrero::studio
