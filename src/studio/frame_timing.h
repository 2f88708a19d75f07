#pragma once

// Times simulation steps and rendering on this machine.

#include "render/camera.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

struct PassTime {
  std::string label;
  double runs = 0;
  double seconds = 0;
};

/// Costs per step or per picture.
struct WorkTime {
  double seconds = 0;            // wall-clock time, with the GPU kept busy
  std::vector<PassTime> passes;  // GPU times, from a separate run
  double particle_passes = 0;    // how often a step visits each particle, on the GPU
  double particle_steps = 0;     // the mean for a step, counting each particle's own
};

/// Advances the simulation for about `budget` seconds.
WorkTime time_steps(Simulation& simulation, double budget);

struct PictureSize {
  glm::ivec2 pixels;
  int coarseness = 1;  // see render::Canvas
};

/// Draws the current state for about `budget` seconds. With `stepping`, a step precedes each picture.
WorkTime time_drawing(Simulation& simulation, const render::Stage& stage, const PictureSize& size,
                      double budget, bool stepping = false);

}  // namespace sombrero::studio
