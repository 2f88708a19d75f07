#include "physics/potential.h"

#include "compute/cpu/ordered_sum.h"

namespace sombrero {

void Potential::add_values(std::span<const Vec3> offsets, double time, BodySoftenings softenings,
                           std::span<glm::dvec4> sums) const {
#pragma omp parallel for if (offsets.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < offsets.size(); ++i) sums[i] += at(offsets[i], time, softenings[i]);
}

Vec3 Potential::add_accelerations(const Placement& placement, std::span<const Record> bodies,
                                  std::span<Record> forces) const {
  return cpu::ordered_sum({0, bodies.size()}, [&](std::size_t i) {
    const Vec3 offset = nearest_image(Vec3(bodies[i]) - Vec3(placement.centre), placement.periodic ? 1 : 0);
    const glm::dvec4 acceleration(
        Vec3(at(offset, placement.time, placement.softenings[i])) * double{placement.share}, 0);
    forces[i] += Record(acceleration);
    return acceleration * double{bodies[i].w};
  });
}

}  // namespace sombrero
