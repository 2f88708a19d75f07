#pragma once

// The temperature of gas and its rate of star formation, for C++ and GLSL.

#include "numerics/real.glsl.h"

namespace sombrero {

/// Boltzmann's constant over the proton's mass, in (km/s)^2 per kelvin.
inline constexpr formulas::Real kGasConstant = 8.2544e-3;
/// Mean molecular weights, with 76% of the mass in hydrogen.
inline constexpr formulas::Real kNeutralWeight = 1.22, kIonisedWeight = 0.59;
inline constexpr formulas::Real kIonisingTemperature = 1e4;

/// Pressure over density in (km/s)^2. Gas is neutral up to kIonisingTemperature, and ionised above.
inline formulas::Real pressure_over_density_at(formulas::Real kelvins) {
  return kGasConstant * kelvins / (kelvins <= kIonisingTemperature ? kNeutralWeight : kIonisedWeight);
}

/// The inverse function. Between the neutral and the ionised value, the gas is partly ionised at 10^4 K.
inline formulas::Real temperature_of(formulas::Real p_over_rho) {
  return std::max(std::min(p_over_rho * kNeutralWeight / kGasConstant, kIonisingTemperature),
                  p_over_rho * kIonisedWeight / kGasConstant);
}

struct FormationLaw {
  formulas::Real least_density;
  formulas::Real most_energy;
  formulas::Real coefficient;  // the rate at unit density
};

/// The fraction of its mass that gas turns into stars per unit time.
inline formulas::Real formation_rate(const FormationLaw& law, formulas::Real density, formulas::Real energy) {
  return density < law.least_density || energy > law.most_energy ? formulas::Real(0)
                                                                 : law.coefficient * std::sqrt(density);
}

}  // namespace sombrero
