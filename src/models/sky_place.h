#pragma once

// Galaxies, bodies and files are placed either by a position and a velocity, or by sky coordinates.

#include "scene/sun_frame.h"

namespace sombrero::models {

/// The Galactic centre that sun.follows names, where the scene's keys put it.
PhasePoint stated_galactic_centre(const Scene& scene);
PhasePoint place_from_sky(const SkyPoint& sky, const Scene& scene);

/// The position and velocity of a Galaxy, a Body or a FilePart, however they are given.
template <class Part>
PhasePoint place_of(const Part& part, const Scene& scene) {
  return part.sky.distance > 0 ? place_from_sky(part.sky, scene) : PhasePoint{part.position, part.velocity};
}

/// Throws InputError, naming the keys, for sky coordinates that are incomplete or would be ignored.
void require_usable_sky_places(const Scene& scene);

/// A part that an edit puts on the sky loses its old position and velocity. One that an edit takes off the
/// sky stays where it was.
void reconcile_sky_places(const Scene& before, Scene& edited);

}  // namespace sombrero::models
