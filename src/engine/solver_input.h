#pragma once

#include "engine/methods.h"
#include "gravity/force_setup.h"
#include "platform/big_vector.h"

namespace sombrero {

/// Position records, with the setup that a solver needs for exactly those.
struct SolverBodies {
  ForceSetup setup;
  BigVector<Record> bodies;
};

/// Particles as a solver takes them, for finding their own gravity outside a Simulation.
struct SolverInput : SolverBodies {
  SolverInput(const Scene& scene, const Particles& particles) : frame(scene, particles) {
    bodies.resize(particles.size());
    for (std::size_t i = 0; i < bodies.size(); ++i)
      bodies[i] = frame.position_record(particles.position[i], particles.mass[i]);
    setup = make_force_setup(scene, frame, particles, bodies);
  }

  Frame frame;
};

/// At most `count` of the bodies, evenly spread, for timing a solver. It includes the heaviest, since a
/// solver does no work for bodies that have no mass.
SolverBodies sample_for_timing(const ForceSetup& setup, std::span<const Record> bodies, std::size_t count);

}  // namespace sombrero
