#pragma once

// The light and colour of stars by their age, for C++ and GLSL. Ages are in Myr.

#include "numerics/real.glsl.h"

namespace sombrero::render {

#ifdef __cplusplus
using formulas::Real;
using formulas::Real3;
#endif

inline constexpr Real kOldAge = 11000;

inline Real shown_age(Real age) { return std::clamp(age, Real(1), kOldAge); }

/// A `youth` below 1 shifts an age towards old age.
inline Real shifted_age(Real age, Real youth) {
  return youth >= 1 ? age : kOldAge * std::pow(age / kOldAge, youth);
}

/// The light of a simple stellar population: stars that all formed at one time.
struct Population {
  Real colour_index;    // B - V
  Real light_per_mass;  // V band, in solar units, per unit of initial mass
};

/// PARSEC's isochrones at solar metallicity (Bressan et al. 2012), interpolated in the logarithm of the age.
inline Population population_aged(Real age) {
  // Each has an age, a colour index and a ratio of mass to light.
  const Real3 first = Real3(4, -0.14, 0.013), second = Real3(126, 0.16, 0.21);
  const Real3 third = Real3(1000, 0.48, 0.89), last = Real3(kOldAge, 0.93, 7.9);
  const Real3 young = age <= second.x ? first : (age <= third.x ? second : third);
  const Real3 old = age <= second.x ? second : (age <= third.x ? third : last);
  const Real fraction = std::log(std::clamp(age, first.x, last.x) / young.x) / std::log(old.x / young.x);
  const Population population = {glm::mix(young.y, old.y, fraction),
                                 std::pow(young.z / old.z, fraction) / young.z};
  return population;
}

/// Linear RGB whose largest channel is 1. A colour index near the Sun's gives white. Flux at each wavelength
/// scales as 10^(-0.4 k (B - V)), with k about 0.9 for blue, 0 for green and -0.65 for red. The saturation is
/// then increased, as in published photographs.
inline Real3 colour_of_index(Real colour_index) {
  constexpr Real kWhite = 0.68;
  constexpr Real kSaturation = 1.4;
  const Real3 flux = glm::pow(Real3(10), -0.4 * kSaturation * (colour_index - kWhite) * Real3(-0.65, 0, 0.9));
  return flux / std::max(std::max(flux.r, flux.g), flux.b);
}

/// Star clusters are metal-poor, which makes them bluer than a galaxy of the same age. `resolved` is the
/// fraction of the scene's light that single stars carry.
inline Real3 colour_of_age(Real age, Real resolved) {
  constexpr Real kClusterColourIndex = 0.62;
  return colour_of_index(glm::mix(population_aged(age).colour_index, kClusterColourIndex, resolved));
}

/// Old stars have had time to mix, so only the young have fine structure to show.
inline Real sharpness_of_age(Real age) { return 1 - glm::smoothstep(5.5, 10.0, std::log(age)); }

// The rest is for scenes whose gas forms stars.

/// The least age with which a newly formed star counts in the total light.
inline constexpr Real kSettledAge = 2000;
/// Star particles are too few to show the faint young stars between the large clusters, so the gas emits
/// their light. This is the luminosity per solar mass formed per Myr, about what stars emit in their first 30
/// Myr.
inline constexpr Real kLightPerFormationRate = 1000;

/// How brightly the gas around a new star glows, from 0 to 1.
inline Real nebula_of_age(Real age) {
  constexpr Real kNebulaLife = 10;
  return 1 - glm::smoothstep(kNebulaLife / 3, kNebulaLife, age);
}

inline Real3 with_nebula(const Real3& colour, Real nebula) {
  return glm::mix(colour, Real3(1, 0.3, 0.55), 0.8 * nebula);  // hydrogen's red and blue lines
}

/// Limits a new star's fraction of the total light, since a brighter particle would be smoothed into a blob.
inline Real cluster_light(Real light) {
  constexpr Real kBrightestCluster = 9e-4;
  return light / (1 + light / kBrightestCluster);
}

/// A formed star's relative probability of being drawn as a single star. `usual` is that of an older one.
inline Real cluster_weight(Real age, Real usual) {
  constexpr Real kClusterLife = 100;
  return age < kClusterLife ? Real(10) : usual;
}

}  // namespace sombrero::render
