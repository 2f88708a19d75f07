#pragma once

// A bulge whose particles are individual stars. They have the component `star` and no softening.

#include "models/allotment.h"
#include "models/samplers.h"
#include "models/workload.h"

namespace sombrero::models {

inline bool is_star_cluster(const Galaxy& galaxy) {
  return galaxy.stars.are_individual() && galaxy.bulge.mass > 0;
}

/// Whether the scene builds a star cluster, and no massive particles that sample a smooth distribution.
bool has_only_real_stars(const Scene& scene);

/// Throws InputError, naming the keys, if the galaxy's `stars` do not suit each other or the scene.
void check_stars(const Scene& scene, std::size_t galaxy);

/// Fills the part's rows, about the galaxy's own centre. The two stars of each binary are on consecutive
/// rows, and the single stars follow them. `sampler` draws the bulge's orbits in `field`.
void draw_star_cluster(const Scene& scene, const Allotment& part, const Sampler& sampler,
                       const GalaxyField& field, Particles& particles, Workload& workload);

}  // namespace sombrero::models
