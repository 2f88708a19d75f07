#include "studio/galaxy_sample.h"

#include "analysis/separate_systems.h"
#include "engine/fitting.h"
#include "engine/present_hosts.h"
#include "engine/simulation_access.h"

namespace sombrero::studio {

GalaxySample::GalaxySample(const Simulation& simulation, std::size_t galaxy)
    : identities_(simulation.state().columns), galaxy_(galaxy), sample_{.halos = simulation.halo_shapes()} {
  constexpr std::size_t kOfEachComponent = 8000;
  // Without labels, the galaxies are told apart in the sample.
  const std::size_t label = lacks_galaxy_labels(simulation.scene(), *identities_) ? 0 : galaxy;
  std::map<Component, std::vector<std::uint32_t>> members;
  for (std::uint32_t i = 0; i < identities_->size(); ++i) {
    if (identities_->galaxy[i] == label) members[identities_->component[i]].push_back(i);
  }
  for (const auto& [component, all] : members) {
    const std::vector<std::size_t> chosen = spread_sample(all.size(), kOfEachComponent);
    const double weight = static_cast<double>(all.size()) / static_cast<double>(chosen.size());
    for (const std::size_t k : chosen) {
      rows_.push_back(all[k]);
      sample_.particles.add(weight * identities_->mass[all[k]], Vec3(0), Vec3(0), component);
      sample_.particles.galaxy.back() = static_cast<std::uint16_t>(label);
    }
  }
}

void GalaxySample::start(Simulation& simulation) {
  frame_ = simulation.frame();
  sample_.time = simulation.time();
  // A rigid halo is measured about its galaxy's centre, wherever it is. A potential counts only if it is
  // there.
  if (std::ranges::any_of(sample_.halos, &RigidHalo::is_potential))
    sample_.halos = present_free_hosts(simulation);
  positions_ = simulation.arrays().sample(simulation.state().positions(), rows_);
  velocities_ = simulation.arrays().sample(simulation.state().velocities(), rows_);
}

bool GalaxySample::advance() {
  constexpr std::size_t kRecordsAFrame = 1400;  // of each array
  positions_->fetch(kRecordsAFrame);
  return velocities_->fetch(kRecordsAFrame).size() == rows_.size();
}

Snapshot GalaxySample::finish() {
  const std::span<const Record> positions = positions_->fetch_all();
  const std::span<const Record> velocities = velocities_->fetch_all();
  Particles& particles = sample_.particles;
  for (std::size_t k = 0; k < particles.size(); ++k) {
    particles.position[k] = frame_.position_of(positions[k]);
    particles.velocity[k] = frame_.speed * Vec3(velocities[k]);
  }
  positions_ = velocities_ = nullptr;
  return sample_;
}

}  // namespace sombrero::studio
