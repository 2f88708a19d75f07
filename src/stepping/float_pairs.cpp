#include "stepping/float_pairs.h"

#include <algorithm>

namespace sombrero {

void split_into_float_pairs(Store& state, bool periodic) {
  if (!state.has(kPositions64)) return;
  const std::span<const Vec3> precise = state.view(kPositions64);
  const std::span<const Record> rounded = state.view(kPositions);
  const std::span<const double> steps = state.view(kNextSteps);
  BigVector<Record> remainders(precise.size());
#pragma omp parallel for if (precise.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < precise.size(); ++i)
    remainders[i] = {nearest_image(precise[i] - Vec3(rounded[i]), periodic ? 1 : 0),
                     steps.empty() ? 0 : steps[i]};
  state.drop_float64();
  state.set(kPositionRemainders, host_array(std::move(remainders)));
}

void join_float_pairs(Store& state, bool periodic) {
  if (!state.has(kPositionRemainders)) return;
  const std::span<const Record> remainders = state.view(kPositionRemainders),
                                rounded = state.view(kPositions), velocities = state.view(kVelocities);
  BigVector<Vec3> positions64(rounded.size()), velocities64(rounded.size());
#pragma omp parallel for if (rounded.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < rounded.size(); ++i) {
    positions64[i] = Vec3(rounded[i]) + Vec3(remainders[i]);
    if (periodic) positions64[i] -= glm::floor(positions64[i] + 0.5);
    velocities64[i] = Vec3(velocities[i]);
  }
  state.set(kPositions64, host_array(std::move(positions64)));
  state.set(kVelocities64, host_array(std::move(velocities64)));
  if (std::ranges::any_of(remainders, [](const Record& remainder) { return remainder.w > 0; })) {
    // A saved step must be positive, even for a particle that does not follow its orbit and never reads it.
    BigVector<double> steps(remainders.size());
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = remainders[i].w > 0 ? remainders[i].w : 1;
    state.set(kNextSteps, host_array(std::move(steps)));
  }
  state.set(kPositionRemainders, nullptr);
}

}  // namespace sombrero
