#pragma once

// The few settings that best suit a scene, for the sliders of the first tab.

#include "sombrero/core/settings.h"

namespace sombrero::studio {

struct Tweak {
  std::string key;
  std::string label;
  double low, high;  // the ends of its slider
};

/// At most six, for one of the scene's galaxies if it has any. The ranges follow `original`, the scene as it
/// was opened, so that they hold still while a slider moves. With `has_fixed_particles`, as for a particle
/// file, none of them makes new particles.
std::vector<Tweak> tweaks_for(const Scene& scene, const Scene& original, std::size_t galaxy,
                              bool has_fixed_particles);

/// Whether it is one of the three ways to give a halo its mass. The next two functions convert between those.
bool is_halo_measure(const Setting& setting);
// `setting` is a number, listed from this scene.
double number_of(const Setting& setting, const Scene& scene);
void set_number(const Setting& setting, Scene& scene, double value);

}  // namespace sombrero::studio
