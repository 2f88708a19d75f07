#pragma once

#include "scene/module_declaration.h"

namespace sombrero::modules::ageing {

inline constexpr ModuleParameter kAgeing{
    "gas.ageing", "Stellar ageing", false,
    "Stars with a birth time return mass and metals to the gas as they age"};
/// The default is 2.6 solar masses from each supernova, of which there is one in 91 (Kim et al. 2016).
inline constexpr ModuleParameter kYield{
    "gas.metal_yield",
    "Metal yield",
    0.029,
    "The mass of new metals that stars make, as a fraction of their initial mass",
    Quantity::none,
    {0, 0.09}};
inline constexpr ModuleParameter kMetallicity{
    "gas.metallicity",
    "Initial metallicity",
    0.02,
    "The mass fraction of metals in gas and ageing stars that come without one",
    Quantity::none,
    {0, 1}};

/// A star's mass at birth.
inline constexpr ParticleField kInitialMass{"initial_mass", "InitialMass", {.mass = 1}};

/// `births` is the column birth_time, and must not be empty.
inline bool is_ageing(const Particles& particles, std::span<const double> births, std::size_t row) {
  const Component kind = particles.component[row];
  return !std::isnan(births[row]) && particles.mass[row] > 0 && kind != Component::gas &&
         kind != Component::halo && kind != Component::black_hole;
}

}  // namespace sombrero::modules::ageing
