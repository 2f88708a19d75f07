#pragma once

#include "engine/particle_view.h"
#include "particles/device_array.h"
#include "physics/hosts/hosts.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {

/// Some particles and their forces at one moment, in the scene's units. A GPU sends only these, and they may
/// be fetched a few at a time while the run goes on.
class ParticleSample {
 public:
  struct Values {
    std::vector<Vec3> positions, velocities;
    std::vector<glm::dvec4> forces;       // as Simulation::forces_with_own_potential()
    std::vector<glm::dvec4> host_forces;  // as Simulation::host_forces()
    std::vector<RigidHalo> halos;         // at their present positions
  };

  /// There is at least one row. Without `with_velocities`, the values have none.
  ParticleSample(Simulation& simulation, std::span<const std::size_t> rows, bool with_velocities,
                 Progress& progress);

  /// Fetches up to `most` more particles. Returns the values once all have arrived, and until then null.
  const Values* fetch(std::size_t most);

 private:
  /// What is on its way from a GPU, with all that is needed to convert it.
  struct InFlight {
    std::shared_ptr<RecordSample> positions, velocities, forces;
    Frame frame;
    Vec3 field;
    double time;
    Hosts hosts;
    std::vector<float> softenings;
    std::vector<double> masses;
    ForceView force_units;
  };

  Values values_;
  std::optional<InFlight> in_flight_;
};

}  // namespace sombrero
