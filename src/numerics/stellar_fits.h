#pragma once

// Published fits for single stars of solar metallicity (Z = 0.02). Masses, radii and luminosities are in
// solar units, and ages in Myr. The argument `initial` is a star's mass at birth.

namespace sombrero::stellar {

inline constexpr double kHeaviestStar = 150;
/// Stars from this initial mass upwards end as supernovae, and lighter ones as white dwarfs.
inline constexpr double kLightestSupernova = 8.5;
inline constexpr double kNeutronStarMass = 1.4;
inline constexpr double kSolarRadiusInKiloparsecs = 2.25461e-11;

/// Until the end of helium burning (Raiteri, Villata and Navarro 1996). It is infinite below 0.6 solar
/// masses, where the fit ends, at 60 Gyr.
double lifetime(double initial);
/// The initial mass of the stars that die at this age. It is infinite before any has died.
double turnoff_mass(double age);
/// The mass of the white dwarf, neutron star or black hole that a star leaves (Renzini and Ciotti 1993).
double remnant_mass(double initial);
/// The radius of that remnant (Hurley, Pols and Tout 2000).
double remnant_radius(double initial);

// On the zero-age main sequence (Tout et al. 1996). Beyond 0.1 and 100 solar masses, they keep their values
// at those ends.
double main_sequence_radius(double mass);
double main_sequence_luminosity(double mass);
/// The effective temperature, in kelvins.
double main_sequence_temperature(double mass);
/// B - V, of a black body at the star's effective temperature (Ballesteros 2012).
double main_sequence_colour_index(double mass);

}  // namespace sombrero::stellar
