#pragma once

#include <cstdint>

#include "sombrero/core/big_vector.h"
#include "sombrero/core/vectors.h"

namespace sombrero {

/// What a gas particle has beyond its position and velocity, as of its last forces. It is in the frame's
/// units, but for masses, which are in GasState's. All are words of 32 bits, as a shader's buffer needs.
struct GasParticle {
  std::uint32_t row;  // among all the particles
  float mass;
  float energy;   // thermal, for each unit of mass
  float heating;  // its rate of change

  glm::vec3 acceleration;  // by pressure and viscosity
  float wanted_step;

  float support;  // the radius of its kernel
  float density;
  float divergence;  // of the velocity, without the Hubble flow
  float correction;  // for the gradient of the support

  float viscosity;       // alpha
  float compression;     // Balsara's switch: 1 in a shock, and 0 in pure shear
  float conduction;      // alpha
  float viscous_virial;  // 3 Q / rho for the viscous pressure Q, which works against the Hubble flow
};

/// The gas of a running simulation, in an order that keeps neighbours together.
struct GasState {
  BigVector<GasParticle> particles;
  double mass_unit = 1;  // in the scene's. It is not the frame's, which is infinite without gravity
};

}  // namespace sombrero
