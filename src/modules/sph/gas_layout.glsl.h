#pragma once

// The gas's data, for C++ and GLSL. Every member is a 32-bit word, as a shader buffer requires. Values are in
// the frame's units, except masses, which are in the gas array's own unit.

#include <cstdint>
#include <glm/glm.hpp>

namespace sombrero::gas {

/// A gas particle's state beyond its position and velocity, as of its last force evaluation.
struct GasParticle {
  std::uint32_t row;  // among all the particles
  float mass;
  float energy;   // thermal, per unit mass
  float heating;  // the rate of change of that energy

  glm::vec3 acceleration;  // from pressure and viscosity
  float wanted_step;

  float support;  // the radius of its kernel
  float density;
  float conduction;      // alpha
  float viscous_virial;  // 3 Q / rho for the viscous pressure Q, which does work against the Hubble flow

  float divergence;   // of the velocity, without the Hubble flow
  float correction;   // for the gradient of the support
  float viscosity;    // alpha
  float compression;  // the Balsara switch: 1 in a shock, and 0 in pure shear
};

/// The constants of one force evaluation.
struct SphParameters {
  int dimensions;
  int is_periodic;
  int is_isothermal;
  int conducts;

  float gamma;
  float courant;
  float min_support;
  float max_support;

  float jeans_factor;  // pressure is at least this times (density * support)^2
  float hubble_rate;   // these two are HubbleFlow's, at the time of the evaluation
  float hubble_change;
};

}  // namespace sombrero::gas
