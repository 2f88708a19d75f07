#pragma once

#include <map>

#include "models/allotment.h"
#include "models/density_wave.h"
#include "models/gas_disc.h"
#include "models/workload.h"

namespace sombrero::models {

/// The indices of the scene's galaxies, in groups that differ only in placement and sampling.
std::vector<std::vector<std::size_t>> equivalent_galaxies(const Scene& scene);

/// One galaxy's equilibrium, about its own centre and axis. All equivalent galaxies are sampled from it.
class GalaxyModel {
 public:
  /// Models galaxy `index` of the scene, which must outlive this object.
  GalaxyModel(const Scene& scene, std::size_t index);
  GalaxyModel(const GalaxyModel&) = delete;  // the samplers refer to the field
  GalaxyModel& operator=(const GalaxyModel&) = delete;

  [[nodiscard]] const std::optional<RigidHalo>& rigid_halo() const {
    return fields_.begin()->second.rigid_halo;
  }
  /// Samples the masses, positions and velocities, and the gas's internal energies.
  void draw(const Allotment& part, Particles& particles, Workload& workload) const;

 private:
  struct Part {
    Sampler sampler;
    double mass = 0;
    const GalaxyField* field = nullptr;
  };

  const GalaxyField& field_for(Component component, const Scene& scene);
  [[nodiscard]] Sampler sampler_of(const Population& population, const GalaxyField& field,
                                   const Scene& scene) const;

  const Scene& scene_;
  const Galaxy& galaxy_;
  std::uint64_t seed_;
  std::map<double, GalaxyField> fields_;  // by the softening of the particles that feel the field
  std::map<Component, Part> parts_;
  std::optional<GasDiscModel> gas_;
};

}  // namespace sombrero::models
