#pragma once

// Star formation and supernovae, at the end of a whole step.

#include "physics/gas/sph.h"

namespace sombrero::gas {

struct Interval {
  double begin, end;  // on the scene's clock
};

struct StarsInput {
  const Scene& scene;
  const Frame& frame;
  double mass_unit;
  Interval time;
};

/// Pushes the gas away from each star whose supernovae fall in the interval. It conserves momentum.
void explode_stars(const StarsInput& input, const Particles& columns, std::span<const Record> positions,
                   std::span<Record> velocities, Sph& sph);

/// Takes the particles that turn into stars out of the gas. Returns the columns with those stars and their
/// birth times, or `columns` itself if there are none.
std::shared_ptr<const Particles> form_stars(const StarsInput& input, std::shared_ptr<const Particles> columns,
                                            BigVector<GasParticle>& gas);

}  // namespace sombrero::gas
