#pragma once

#include <glm/vec3.hpp>

namespace sombrero::render {

inline constexpr double kOldAge = 11'000;  // Myr

/// The light of a simple stellar population: stars that all formed at one time.
struct Population {
  double colour_index;    // B - V
  double light_per_mass;  // V band, in solar units, per unit of initial mass
};

/// `age` is in Myr.
Population population_aged(double age);

/// Linear RGB whose largest channel is 1. A colour index near the Sun's gives white.
glm::vec3 colour_of_index(double colour_index);

}  // namespace sombrero::render
