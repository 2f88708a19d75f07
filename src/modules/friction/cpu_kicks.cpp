#include "modules/friction/kicks.h"

namespace sombrero::modules::friction {

Kicker make_cpu_kicker(const Friction& friction) {
  return [&friction](Store& state, std::span<const Friction::Kick> kicks, double energy_unit) {
    const std::span<const Record> bodies = state.view(kPositions);
    const std::span<Record> velocities = state.edit(kVelocities);
    const std::span<Vec3> precise = state.edit(kVelocities64);
    double work = 0;
    const auto change_by = [&](std::uint32_t row, const Vec3& change) {
      Record& record = velocities[row];
      const Vec3 before = precise.empty() ? Vec3(record) : precise[row];
      record = Record(before + change, record.w);
      const Vec3 after = precise.empty() ? Vec3(record) : precise[row] += change;
      work += bodies[row].w * glm::dot(after - before, after + before) / 2;
    };
    for (const Friction::Kick& kick : kicks) {
      double kicked = kick.galaxy ? 0 : kick.mass;
      if (!kick.galaxy) change_by(kick.row, kick.change);
      for (const std::uint32_t row :
           kick.galaxy ? friction.rows_of_galaxy(*kick.galaxy) : std::span<std::uint32_t>()) {
        if (glm::distance(Vec3(bodies[row]), kick.centre) > kick.radius) continue;
        change_by(row, kick.change);
        kicked += bodies[row].w;
      }
      if (kick.host_row) change_by(*kick.host_row, -kicked / kick.host_mass * kick.change);
    }
    state.work += work * energy_unit;
  };
}

}  // namespace sombrero::modules::friction
