#pragma once

// The few settings that best suit a scene, for the sliders of the first tab.

#include "sombrero/core/settings.h"

namespace sombrero::studio {

struct Tweak {
  std::string key;
  std::string label;
  double low, high;  // the ends of its slider
};

/// Returns at most six sliders, for one of the scene's galaxies if it has any. The ranges come from
/// `original`, the scene as it was opened, so that they stay fixed while a slider moves. With
/// `has_fixed_particles`, as for a particle file, no slider regenerates the particles.
std::vector<Tweak> tweaks_for(const Scene& scene, const Scene& original, std::size_t galaxy,
                              bool has_fixed_particles);

/// Whether the setting is a halo's mass, speed or virial mass. The next two functions convert between these.
bool is_halo_measure(const Setting& setting);
// `setting` must be numeric, and come from settings_of(scene).
double number_of(const Setting& setting, const Scene& scene);
void set_number(const Setting& setting, Scene& scene, double value);

}  // namespace sombrero::studio
