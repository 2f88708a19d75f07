#pragma once

#include "models/rigid_sphere.h"
#include "scene/friction_law.h"

namespace sombrero::models {

/// The forces on the relative motion of the first two galaxies' centres, during their first approach.
class Encounter {
 public:
  /// Tabulates the forces for separations in this range.
  Encounter(const Scene& scene, double nearest, double farthest);

  /// Whether they lose orbital energy, by friction or by tides.
  [[nodiscard]] bool dissipates() const { return dissipates_; }
  /// The relative acceleration that two rigid spheres would have, which defines the orbit's energy.
  [[nodiscard]] double rigid_attraction(double r) const { return between_nodes(r, &Node::rigid) / square(r); }
  /// The relative acceleration of the centres, including deformation.
  [[nodiscard]] double attraction(double r) const { return between_nodes(r, &Node::centres) / square(r); }
  /// The deceleration by friction and tides, divided by the speed.
  [[nodiscard]] double decay_rate(double r, double speed) const;

 private:
  struct Node {
    double rigid = 0, centres = 0;  // times r^2, which is smooth in ln(r)
    std::vector<Wake> wakes;
  };
  static constexpr int kIntervals = 160;

  [[nodiscard]] double radius_of(int node) const { return nearest_ * std::exp(span_ * node / kIntervals); }
  template <class Value>
  [[nodiscard]] double between_nodes(double r, const Value& value) const {
    const double index =
        std::fmin(std::fmax(kIntervals * std::log(r / nearest_) / span_, 0), kIntervals - 1e-9);
    const auto below = static_cast<std::size_t>(index);
    return std::lerp(std::invoke(value, nodes_[below]), std::invoke(value, nodes_[below + 1]),
                     glm::fract(index));
  }
  void add_wakes(const std::function<Wake(const Vec3& offset)>& wake_at);
  void add_tides(const RigidSphere& moving, const RigidSphere& other, double gravity);
  void add_friction(const RigidSphere& satellite, const RigidSphere& host, const Scene& scene);

  double nearest_, span_;
  std::vector<Node> nodes_;
  bool dissipates_ = false;
};

}  // namespace sombrero::models
