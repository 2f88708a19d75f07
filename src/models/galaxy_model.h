#pragma once

#include <map>

#include "models/census.h"
#include "models/density_wave.h"
#include "models/gas_disc.h"
#include "models/workload.h"

namespace sombrero::models {

/// The scene's galaxies by number, in groups that differ only in where they are and how they are drawn.
std::vector<std::vector<std::size_t>> alike_galaxies(const Scene& scene);

/// One galaxy's equilibrium, about its own centre and axis. All that are alike are drawn from it.
class GalaxyModel {
 public:
  /// Of that galaxy of the scene, which must outlive it.
  GalaxyModel(const Scene& scene, std::size_t index);
  GalaxyModel(const GalaxyModel&) = delete;  // the samplers refer to the field
  GalaxyModel& operator=(const GalaxyModel&) = delete;

  [[nodiscard]] const std::optional<RigidHalo>& rigid_halo() const {
    return fields_.begin()->second.rigid_halo;
  }
  /// Sets the masses, positions and velocities, and gas's energies.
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

  const Galaxy& galaxy_;
  std::uint64_t seed_;
  std::map<double, GalaxyField> fields_;  // by the softening of those who feel it
  std::map<Component, Part> parts_;
  std::optional<GasDiscModel> gas_;
};

}  // namespace sombrero::models
