#include "compute/array_ops.h"

#include "sombrero/core/force_law.h"

namespace sombrero {

namespace {

struct HostSample final : RecordSample {
  std::span<const Record> fetch(std::size_t /*most*/) override { return records; }
  std::vector<Record> records;
};

}  // namespace

std::pair<Array, Array> ArrayOps::kick_and_drift(Array positions, Array velocities,
                                                 const Array& accelerations, double scale, double kick,
                                                 double drift, bool wrap) {
  Array kicked = combine(std::move(velocities), scale, kick, accelerations, false);
  Array moved = combine(std::move(positions), 1, drift, kicked, wrap);
  return {std::move(moved), std::move(kicked)};
}

std::shared_ptr<RecordSample> ArrayOps::sample(const Array& array, std::span<const std::uint32_t> indices) {
  const std::span<const Record> all = read(array);
  auto picked = std::make_shared<HostSample>();
  for (const std::uint32_t i : indices) picked->records.push_back(all[i]);
  return picked;
}

double ArrayOps::longest(const Array& vectors) {
  double max_length2 = 0;
  for (const Record& record : read(vectors))
    max_length2 = std::max(max_length2, glm::dot(Vec3(record), Vec3(record)));
  return std::sqrt(max_length2);
}

Array ArrayOps::nudge(const Array& positions, const Array& velocities, const Nudge& change, std::size_t count,
                      bool periodic) {
  BigVector<Record> nudged = copy_of(velocities);
  if (change.impulse != 0) {
    const std::span<const Record> bodies = read(positions);
    const ForceLaw law{change.radius};
#pragma omp parallel for if (count > kRecordsWorthThreads)
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3 offset = nearest_image(change.centre - Vec3(bodies[i]), periodic ? 1 : 0);
      nudged[i] += Record(offset * (change.impulse * law.force_factor(glm::dot(offset, offset))), 0);
    }
  }
  if (change.steered < count) {
    nudged[change.steered] = glm::mix(nudged[change.steered], Record(change.wanted_velocity, 0),
                                      static_cast<float>(change.response));
  }
  return upload(std::move(nudged));
}

}  // namespace sombrero
