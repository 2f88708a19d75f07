#pragma once

#include <cfloat>

#include "modules/sph/gas_layout.glsl.h"
#include "particles/array_layout.h"

namespace sombrero::gas {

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
      {"Conductions", kFloat, offsetof(P, conduction), {}, 0},
      {"ViscousVirials", kFloat, offsetof(P, viscous_virial), {.speed = 2}, -HUGE_VAL, {}, kDerived, true},
      {"Divergences", kFloat, offsetof(P, divergence), {.time = -1}},
      {"Corrections", kFloat, offsetof(P, correction), {.mass = 1}},
      {"Viscosities", kFloat, offsetof(P, viscosity), {}, 0},
      {"Compressions", kFloat, offsetof(P, compression), {}, 0},
  });
}();

/// In the order of a Hilbert curve, which keeps neighbours together.
inline constexpr ArrayOf<GasParticle> kGas{"Gas", kGasMembers, false, Component::gas};

}  // namespace sombrero::gas
