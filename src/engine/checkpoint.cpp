#include "engine/checkpoint.h"

namespace sombrero {

Snapshot Checkpoint::snapshot() const {
  const Store& store = solver.store;
  const Frame& frame = solver.frame;
  const std::size_t count = store.size();
  Snapshot result = header;
  result.particles = *store.columns;
  const auto convert = [&](auto from, std::vector<Vec3>& to, Vec3 RigidHalo::*of_halo, const Vec3& origin,
                           double unit) {
    to.resize(count);
#pragma omp parallel for if (count > kRecordsWorthThreads)
    for (std::size_t i = 0; i < count; ++i) to[i] = origin + unit * Vec3(from[i]);
    for (std::size_t h = 0; h < result.halos.size(); ++h)
      result.halos[h].*of_halo = origin + unit * Vec3(from[count + h]);
  };
  const auto convert_motion = [&](const auto& positions, const auto& velocities) {
    convert(store.view(positions), result.particles.position, &RigidHalo::position, frame.origin,
            frame.length);
    convert(store.view(velocities), result.particles.velocity, &RigidHalo::velocity, Vec3(0), frame.speed);
  };
  store.has(kPositions64) ? convert_motion(kPositions64, kVelocities64)
                          : convert_motion(kPositions, kVelocities);
  store.export_fields(scene_units_of(frame, solver.scene), result.particles);
  return result;
}

Snapshot Checkpoint::saved_state() const {
  Snapshot result = snapshot();
  result.solver = std::make_shared<SolverState>(solver);
  return result;
}

}  // namespace sombrero
