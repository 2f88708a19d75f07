#pragma once

#include "engine/methods.h"
#include "engine/solver_bodies.h"
#include "gravity/force_setup.h"

namespace sombrero {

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

}  // namespace sombrero
