#pragma once

#include <array>
#include <string_view>

namespace sombrero {

struct PhotometricBand {
  std::string_view name;
  double wavelength;  // effective, in microns
  double zero_point;  // the flux density of a star of magnitude 0, in Jy
};

/// The Johnson-Cousins-Glass system, on Vega's scale (Bessell, Castelli and Plez 1998).
inline constexpr std::array<PhotometricBand, 8> kBands = {{{"U", 0.36, 1790},
                                                           {"B", 0.438, 4063},
                                                           {"V", 0.545, 3636},
                                                           {"R", 0.641, 3064},
                                                           {"I", 0.798, 2416},
                                                           {"J", 1.22, 1589},
                                                           {"H", 1.63, 1021},
                                                           {"K", 2.19, 640}}};
using BandFluxes = std::array<double, kBands.size()>;

inline constexpr double kTenParsecs = 0.01;  // in kpc

/// The flux densities in Jy, from a distance of 10 pc, of a simple stellar population that formed with one
/// solar mass. `metallicity` is a mass fraction, and NaN means the Sun's.
BandFluxes population_fluxes(double megayears, double metallicity);

/// The same for one star of this many solar masses, as a black body on the zero-age main sequence.
BandFluxes single_star_fluxes(double mass);

}  // namespace sombrero
