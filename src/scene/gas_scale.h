#pragma once

// Converts a scene's numbers for gas into temperatures and number densities.

#include "scene/gas_formulas.glsl.h"
#include "sombrero/core/scene.h"

namespace sombrero {

/// The thermal energy that the scene gives to gas. Empty in n-body units with no sound speed.
inline std::optional<double> default_thermal_energy(const Scene& scene) {
  const Gas& gas = scene.gas;
  if (!gas.sound_speed && scene.units == UnitSystem::n_body) return std::nullopt;
  return (gas.sound_speed ? square(*gas.sound_speed) : pressure_over_density_at(gas.temperature)) /
         (gas.gamma - 1);
}

/// The mass that a star formed with, which is more than its present mass if it has aged.
inline double mass_at_birth(const Particles& particles, std::size_t row) {
  const std::span<const double> initial = particles.optional_column("initial_mass");
  return !initial.empty() && initial[row] > 0 ? initial[row] : particles.mass[row];
}

// These need galactic or gadget units.

inline double solar_masses_in_unit(UnitSystem units) { return units == UnitSystem::gadget ? 1e10 : 1; }
inline double megayears_in_unit(UnitSystem units) {
  return units_of(units).time_unit / units_of(UnitSystem::galactic).time_unit;
}

inline double suns_a_year_in_unit(UnitSystem units) {
  return solar_masses_in_unit(units) / (1e6 * megayears_in_unit(units));
}

/// The number of hydrogen atoms per cubic centimetre at a density of 1 in the scene's units.
inline double atoms_in_unit_density(const Scene& scene) {
  constexpr double kAtOneSunInACubicKiloparsec = 3.075e-8;
  return kAtOneSunInACubicKiloparsec * solar_masses_in_unit(scene.units) /
         (scene.dimensions == 2 ? scene.gas.thickness : 1);
}

/// Galactic gas turns into stars at the rate (Schmidt 1959)
///   efficiency / t_ff,   t_ff = sqrt(3 pi / (32 G rho)),
/// where it is above the threshold, and within ten times its minimum thermal energy. The law is for
/// densities, energies and times in these multiples of the scene's units.
inline FormationLaw formation_law(const Scene& scene, double density = 1, double energy = 1,
                                  double time = 1) {
  constexpr double kMaxEnergyRatio = 10;
  const double in_volume = density / (scene.dimensions == 2 ? scene.gas.thickness : 1);
  return {scene.gas.threshold / atoms_in_unit_density(scene) / density,
          kMaxEnergyRatio * default_thermal_energy(scene).value_or(0) / energy,
          scene.gas.efficiency * std::sqrt(32 * scene.gravity() * in_volume / (3 * kPi)) *
              units_of(scene.units).time_unit * time};
}

/// That rate in the scene's units, or 0 for gas that is not galactic.
inline double birth_rate(const Scene& scene, double density, double energy) {
  return scene.gas.model == GasModel::galactic ? formation_rate(formation_law(scene), density, energy) : 0;
}

}  // namespace sombrero
