#include "engine/present_hosts.h"

#include <numeric>

#include "engine/checkpoint.h"

namespace sombrero {

std::vector<RigidHalo> present_free_hosts(Simulation& simulation) {
  if (simulation.halo_shapes().empty()) return {};
  if (simulation.device() == Device::cpu) return simulation.checkpoint().view().halos;
  std::vector<RigidHalo> halos = simulation.halo_shapes();
  std::vector<std::uint32_t> rows(halos.size());
  std::iota(rows.begin(), rows.end(), simulation.size());
  const std::shared_ptr<RecordSample> positions =
      simulation.arrays().sample(simulation.state().positions(), rows);
  const std::shared_ptr<RecordSample> velocities =
      simulation.arrays().sample(simulation.state().velocities(), rows);
  for (std::size_t h = 0; h < halos.size(); ++h) {
    halos[h].position = simulation.frame().position_of(positions->fetch_all()[h]);
    halos[h].velocity = simulation.frame().speed * Vec3(velocities->fetch_all()[h]);
  }
  return halos;
}

}  // namespace sombrero
