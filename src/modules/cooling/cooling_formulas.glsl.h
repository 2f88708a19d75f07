#pragma once

// Radiative cooling, for C++ and GLSL: rho du/dt = -n_H^2 Lambda(T). Lambda is a power of T between each two
// points of a table, so the equation is integrated exactly, piece by piece, and no step is too long for it
// (Townsend 2009).

#include <array>

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

inline constexpr int kCoolingPieces = 6;

/// From each piece's energy up to the next one's, du/dt = -rate density (u / energy)^slope.
struct CoolingCurve {
  std::array<Real, kCoolingPieces> energies;
  std::array<Real, kCoolingPieces> rates;
  std::array<Real, kCoolingPieces> slopes;
  Real least_energy;
};

/// The thermal energy after `duration` at constant density. With y = (u / energy)^(1 - slope), the rate
/// dy/dt = -(1 - slope) rate density / energy is constant.
inline Real cooled_energy(const CoolingCurve& curve, Real energy, Real density, Real duration) {
  for (int k = kCoolingPieces - 1; k >= 0; --k) {
    if (energy <= curve.energies[k] || energy <= curve.least_energy || duration <= 0) continue;
    const Real power = 1 - curve.slopes[k];
    const Real speed = power * curve.rates[k] * density / curve.energies[k];
    const Real y = std::pow(energy / curve.energies[k], power);
    const Real needed = (y - 1) / speed;
    energy = needed <= duration ? curve.energies[k] : energy * std::pow(1 - speed * duration / y, 1 / power);
    duration = needed <= duration ? duration - needed : Real(0);
  }
  return std::max(curve.least_energy, energy);
}

}  // namespace sombrero::formulas
