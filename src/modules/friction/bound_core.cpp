#include "modules/friction/bound_core.h"

#include <algorithm>
#include <numeric>

namespace sombrero {

// Unbound particles are removed iteratively, until none is left. The quarter that lies deepest in the
// potential gives the centre, and the first guess at the velocity, since tidal tails do not bias it.
BoundCore::BoundCore(std::span<const Record> bodies, std::span<const Record> velocities, double weight,
                     double softening) {
  constexpr std::size_t kMinMembers = 8;
  std::vector<double> depths(bodies.size());
  const auto add_source = [&](std::size_t source, double sign) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const Vec3 offset(bodies[i] - bodies[source]);
      const double distance2 = glm::dot(offset, offset);
      if (distance2 > 0)
        depths[i] += sign * weight * bodies[source].w / std::sqrt(distance2 + square(softening));
    }
  };
  const auto mean = [&](std::span<const Record> values, std::span<const std::size_t> some) {
    glm::dvec4 sum(0);
    for (const std::size_t i : some) sum += glm::dvec4(Vec3(values[i]), 1) * double{bodies[i].w};
    return Vec3(sum) / sum.w;
  };
  std::vector<std::size_t> bound(bodies.size());
  std::iota(bound.begin(), bound.end(), 0);
  for (const std::size_t i : bound) add_source(i, 1);
  if (bound.size() < kMinMembers || !std::isfinite(std::accumulate(depths.begin(), depths.end(), 0.0)))
    return;
  std::ranges::stable_sort(bound, std::greater(), [&](std::size_t i) { return depths[i]; });

  velocity_ = mean(velocities, std::span(bound).first(bound.size() / 4));
  for (bool has_dropped = true; has_dropped;) {
    const auto dropped = std::stable_partition(bound.begin(), bound.end(), [&](std::size_t i) {
      return square(glm::distance(Vec3(velocities[i]), velocity_)) / 2 < depths[i];
    });
    has_dropped = dropped != bound.end();
    for (const std::size_t i : std::span(dropped, bound.end())) add_source(i, -1);
    bound.erase(dropped, bound.end());
    if (bound.size() < kMinMembers) return;
    velocity_ = mean(velocities, std::span(bound).first(bound.size() / 2));
  }
  centre_ = mean(bodies, std::span(bound).first(bound.size() / 4));
  for (const std::size_t i : bound)
    members_.emplace_back(glm::distance(Vec3(bodies[i]), centre_), weight * bodies[i].w);
}

double BoundCore::radius() const {
  double farthest = 0;
  for (const glm::dvec2& member : members_) farthest = std::max(farthest, member.x);
  return farthest;
}

double BoundCore::mass_within(double r) const {
  double mass = 0;
  for (const glm::dvec2& member : members_) mass += member.x <= r ? member.y : 0;
  return mass;
}

}  // namespace sombrero
