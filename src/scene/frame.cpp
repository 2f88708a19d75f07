#include "scene/frame.h"

#include <numeric>

#include "numerics/quantile.h"
#include "scene/host.h"

namespace sombrero {

Spread spread_of(const std::vector<Vec3>& positions) {
  constexpr std::size_t kSample = 1 << 16;
  const std::size_t stride = divide_up(positions.size(), kSample) | 1;
  Spread spread;
  if (positions.empty()) return spread;
  std::vector<double> values;
  for (int axis = 0; axis < 3; ++axis) {
    values.clear();
    for (std::size_t i = 0; i < positions.size(); i += stride) values.push_back(positions[i][axis]);
    spread.centre[axis] = quantile(values, 0.5);
  }
  values.clear();
  for (std::size_t i = 0; i < positions.size(); i += stride) {
    const double radius = glm::distance(positions[i], spread.centre);
    if (radius > 0) values.push_back(radius);
  }
  if (values.empty()) return spread;
  spread.median_radius = quantile(values, 0.5);
  spread.outer_radius = quantile(values, values.size() < 100 ? 1 : 0.99);
  return spread;
}

Frame::Frame(const Scene& scene, const Particles& particles) : periodic(scene.periodic > 0) {
  if (periodic) {
    length = scene.periodic;
    origin = Vec3(length / 2, length / 2, scene.dimensions == 3 ? length / 2 : 0);
  } else {
    const Spread spread = spread_of(particles.position);
    origin = spread.centre;
    length = std::exp2(std::round(std::log2(std::max(spread.median_radius, scene.law().softening))));
    image_side = 2.5 * std::max(spread.outer_radius, scene.law().softening) / length;
    if (const std::optional<Vec3> host = host_centre(scene)) {
      // A cluster will orbit its host, so the frame is scaled to the orbit.
      const double orbit = glm::distance(*host, origin);
      const double side = image_side * length + 2.5 * orbit;
      origin = *host;
      length = std::max(length, std::exp2(std::round(std::log2(orbit))));
      image_side = side / length;
    }
  }
  const double total = std::accumulate(particles.mass.begin(), particles.mass.end(), 0.0);
  if (total * scene.gravity() > 0) {
    mass = total;
    speed = std::sqrt(scene.gravity() * total) * std::pow(length, (1 - scene.power) / 2);
  } else {
    speed = length;
    mass = std::pow(length, scene.power + 1) / scene.gravity();
  }
  time = length / speed / units_of(scene.units).time_unit;
}

Record Frame::position_record(const Vec3& x, double particle_mass) const {
  Vec3 scaled = (x - origin) / length;
  if (periodic) {
    // Wrap in float64 first, so that a particle many boxes away keeps its precision.
    for (int axis = 0; axis < 3; ++axis) {
      scaled[axis] = wrap_coordinate(static_cast<float>(scaled[axis] - std::floor(scaled[axis] + 0.5)));
    }
  }
  return {scaled, particle_mass / mass};
}

}  // namespace sombrero
