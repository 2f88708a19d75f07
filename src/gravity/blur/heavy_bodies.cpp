#include "gravity/blur/heavy_bodies.h"

#include <set>

#include "gravity/ewald.h"

namespace sombrero {

void find_heavy_bodies(std::span<const Record> bodies, ForceSetup& setup) {
  std::multiset<float> heaviest;  // one more than the limit, to detect ties
  float lightest_kept = 0;
  for (const Record& body : bodies) {
    if (body.w <= lightest_kept) continue;
    heaviest.insert(body.w);
    if (heaviest.size() > kMaxHeavyBodies + 1) heaviest.erase(heaviest.begin());
    if (heaviest.size() > kMaxHeavyBodies) lightest_kept = *heaviest.begin();
  }
  float threshold = HUGE_VALF;
  double remaining_mass = setup.total_mass;
  for (auto mass = heaviest.rbegin(); mass != heaviest.rend() && *mass > lightest_kept; ++mass) {
    remaining_mass -= *mass;
    if (*mass >= remaining_mass / kMaxHeavyBodies) threshold = *mass;
  }
  setup.heavy_bodies.clear();
  setup.heavy_mass = 0;
  setup.lightest_heavy_body = threshold;
  for (std::size_t i = 0; i < bodies.size() && threshold < HUGE_VALF; ++i) {
    if (bodies[i].w < threshold) continue;
    setup.heavy_bodies.push_back(i);
    setup.heavy_mass += bodies[i].w;
  }
}

EwaldTable::EwaldTable(const ForceSetup& setup) {
  constexpr int kSide = kIntervals + 1;
  ForceSetup unit_mass = setup;
  unit_mass.total_mass = 1;
  const Ewald ewald(unit_mass);
  // Summed over the signs of a wave n, cos(n.x) is a product of one cosine for each axis.
  std::array<glm::dvec2, std::size_t{2} * kIntervals> phases{};
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const double angle = kPi * static_cast<double>(i) / kIntervals;
    phases[i] = {std::cos(angle), std::sin(angle)};
  }
  nodes.resize(std::size_t{kSide} * kSide * (setup.dimensions == 3 ? kSide : 2));
#pragma omp parallel for
  for (int i = 0; i < static_cast<int>(nodes.size()); ++i) {
    const glm::ivec3 node(i % kSide, i / kSide % kSide, setup.dimensions == 3 ? i / kSide / kSide : 0);
    const Vec3 offset = Vec3(node) * (0.5 / kIntervals);
    const double r2 = glm::dot(offset, offset);
    glm::dvec4 sum(-offset * ewald.evaluate(ewald.smooth_force_factor, r2),
                   ewald.potential_offset - ewald.evaluate(ewald.smooth_potential, r2));
    for (const Record& wave : ewald.waves) {
      const glm::ivec3 n = glm::abs(glm::ivec3(wave));
      const glm::dvec2 x = phases[n.x * node.x % phases.size()];
      const glm::dvec2 y = phases[n.y * node.y % phases.size()];
      const glm::dvec2 z = phases[n.z * node.z % phases.size()];
      const Vec3 slope(x.y * y.x * z.x, x.x * y.y * z.x, x.x * y.x * z.y);
      sum += static_cast<double>(wave.w) * glm::dvec4(2 * kPi * Vec3(n) * slope, -x.x * y.x * z.x);
    }
    nodes[i] = sum;
  }
}

glm::dvec4 EwaldTable::at(const Vec3& offset) const {
  constexpr int kSide = kIntervals + 1;
  const Vec3 coordinate = glm::abs(offset) * (2.0 * kIntervals);
  const glm::ivec3 low = glm::clamp(glm::ivec3(coordinate), 0, kIntervals - 1);
  const glm::vec3 fraction = coordinate - Vec3(low);
  const Record* const corner = &nodes[(low.z * kSide + low.y) * kSide + low.x];
  const auto in_plane = [&](const Record* row) {
    return glm::mix(glm::mix(row[0], row[1], fraction.x), glm::mix(row[kSide], row[kSide + 1], fraction.x),
                    fraction.y);
  };
  return glm::dvec4(glm::mix(in_plane(corner), in_plane(corner + kSide * kSide), fraction.z)) *
         glm::dvec4(glm::sign(offset), 1);
}

}  // namespace sombrero
