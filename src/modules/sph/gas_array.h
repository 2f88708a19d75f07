#pragma once

#include <cfloat>

#include "particles/array_layout.h"

namespace sombrero::gas {

/// A gas particle's state beyond its position and velocity, as of its last force evaluation. Values are in
/// the frame's units, except masses, which are in the array's own unit. Every member is a 32-bit word, as a
/// shader buffer requires.
struct GasParticle {
  std::uint32_t row;  // among all the particles
  float mass;
  float energy;   // thermal, per unit mass
  float heating;  // the rate of change of that energy

  glm::vec3 acceleration;  // from pressure and viscosity
  float wanted_step;

  float support;  // the radius of its kernel
  float density;
  float divergence;  // of the velocity, without the Hubble flow
  float correction;  // for the gradient of the support

  float viscosity;       // alpha
  float compression;     // the Balsara switch: 1 in a shock, and 0 in pure shear
  float conduction;      // alpha
  float viscous_virial;  // 3 Q / rho for the viscous pressure Q, which does work against the Hubble flow
};

inline constexpr auto kGasMembers = [] {
  using P = GasParticle;
  constexpr auto kFloat = kTypeOf<float>;
  constexpr FieldRole kDerived = FieldRole::derived;
  return std::to_array<ArrayMember>({
      {"Rows", kTypeOf<std::uint32_t>, offsetof(P, row)},
      {"Masses", kFloat, offsetof(P, mass), {.mass = 1}, FLT_MIN, "mass"},
      {"Energies", kFloat, offsetof(P, energy), {.speed = 2}, 0, "u"},
      {"Heating", kFloat, offsetof(P, heating), {.speed = 2, .time = -1}},
      {"Accelerations", kTypeOf<glm::vec3>, offsetof(P, acceleration), {.speed = 1, .time = -1}},
      {"WantedSteps", kFloat, offsetof(P, wanted_step), {.time = 1}, 0},
      {"Supports", kFloat, offsetof(P, support), {.length = 1}, FLT_MIN, "smoothing_length", kDerived},
      {"Densities", kFloat, offsetof(P, density), {.mass = 1, .volume = -1}, FLT_MIN, "density", kDerived},
      {"Divergences", kFloat, offsetof(P, divergence), {.time = -1}},
      {"Corrections", kFloat, offsetof(P, correction), {.mass = 1}},
      {"Viscosities", kFloat, offsetof(P, viscosity), {}, 0},
      {"Compressions", kFloat, offsetof(P, compression), {}, 0},
      {"Conductions", kFloat, offsetof(P, conduction), {}, 0},
      {"ViscousVirials", kFloat, offsetof(P, viscous_virial), {.speed = 2}, -HUGE_VAL, {}, kDerived, true},
  });
}();

/// In the order of a Hilbert curve, which keeps neighbours together.
inline constexpr ArrayOf<GasParticle> kGas{"Gas", kGasMembers, false, Component::gas};

}  // namespace sombrero::gas
