#pragma once

// Stellar ageing, for C++ and GLSL. At the age t, a star particle has lost the fraction
//   f = 0.05 ln(1 + t / 1.4 Myr)
// of its initial mass (Behroozi et al. 2013, for a Chabrier mass function). The ejecta join the star's gas
// neighbours in an inelastic collision, which conserves mass and momentum, and turns the lost kinetic energy
// into heat. They carry the star's own metals, and the new metals of its supernovae.

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

/// It is reached at 31 Gyr, far beyond the ages that the formula was fitted to.
inline constexpr Real kMaxLostFraction = 0.5;

inline Real lost_fraction(Real megayears) { return 0.05 * logarithms(std::max(megayears, Real(0)) / 1.4).x; }

/// The initial mass of a star that comes without one, and is taken to have lost its share already.
inline Real inferred_initial_mass(Real mass, Real lost) {
  return std::max(mass, mass / (1 - std::min(lost, kMaxLostFraction)));
}

/// A star searches for gas only each time that f passes a multiple of 1%. If it finds none, it keeps the mass
/// until the next time.
inline bool is_instalment_due(Real lost_before, Real lost) {
  constexpr Real kInstalment = 0.01;
  return std::floor(lost / kInstalment) != std::floor(lost_before / kInstalment);
}

inline Real ejected_mass(Real mass, Real initial, Real lost) {
  return mass - initial * (1 - std::min(lost, kMaxLostFraction));
}

/// The fraction of its new metals that a star has released, once it has lost this fraction of its mass.
/// Core-collapse supernovae occur from 5 to 40 Myr.
inline Real released_metals(Real lost) {
  const Real first = lost_fraction(Real(5));
  return std::clamp((lost - first) / (lost_fraction(Real(40)) - first), Real(0), Real(1));
}

/// `mass` is the star's before it ejects.
inline Real ejected_metallicity(Real mass, Real initial, Real lost, Real metallicity, Real metal_yield) {
  const Real new_metals =
      metal_yield * initial * (released_metals(lost) - released_metals(1 - mass / initial));
  return std::min(metallicity + new_metals / ejected_mass(mass, initial, lost), Real(1));
}

/// What a gas particle receives, in its own rest frame. The ejecta of several stars add up, member by member.
struct Ejecta {
  Real3 momentum;
  Real mass;
  Real kinetic_energy;
  Real metals;
};

inline Ejecta ejecta_of(Real mass, const Real3& relative_velocity, Real metallicity) {
  const Ejecta ejecta = {mass * relative_velocity, mass,
                         mass * glm::dot(relative_velocity, relative_velocity) / 2, mass * metallicity};
  return ejecta;
}

/// A gas particle after it has received ejecta.
struct Accretion {
  Real3 kick;
  Real mass;
  Real energy;  // thermal, per unit mass
  Real metallicity;
  /// Multiplies the stored acceleration and heating. The neighbours' force then stays the same, so that the
  /// next kick still conserves momentum.
  Real dilution;
};

inline Accretion accretion_of(const Ejecta& ejecta, Real mass, Real energy, Real metallicity) {
  const Real total = mass + ejecta.mass;
  const Real3 kick = ejecta.momentum / total;
  const Real heat = std::max(ejecta.kinetic_energy / total - glm::dot(kick, kick) / 2, Real(0));
  const Accretion accretion = {kick, total, mass / total * energy + heat,
                               std::min((mass * metallicity + ejecta.metals) / total, Real(1)), mass / total};
  return accretion;
}

}  // namespace sombrero::formulas
