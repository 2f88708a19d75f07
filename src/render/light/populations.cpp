#include "render/light/populations.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

namespace sombrero::render {

// PARSEC's isochrones at solar metallicity (Bressan et al. 2012), interpolated in the logarithm of the age.
Population population_aged(double age) {
  struct Row {
    double age, colour_index, mass_per_light;
  };
  constexpr std::array<Row, 4> kRows = {
      {{4, -0.14, 0.013}, {126, 0.16, 0.21}, {1000, 0.48, 0.89}, {kOldAge, 0.93, 7.9}}};
  age = std::clamp(age, kRows.front().age, kRows.back().age);
  const Row* young = kRows.data();
  while (young[1].age < age) ++young;
  const Row* old = young + 1;
  const double fraction = std::log(age / young->age) / std::log(old->age / young->age);
  return {std::lerp(young->colour_index, old->colour_index, fraction),
          std::pow(young->mass_per_light / old->mass_per_light, fraction) / young->mass_per_light};
}

// Flux at each wavelength scales as 10^(-0.4 k (B - V)), with k about 0.9 for blue, 0 for green and -0.65 for
// red. The saturation is then increased, as in published photographs.
glm::vec3 colour_of_index(double colour_index) {
  constexpr double kWhite = 0.68;
  constexpr double kSaturation = 1.4;
  const glm::dvec3 flux =
      glm::pow(glm::dvec3(10), -0.4 * kSaturation * (colour_index - kWhite) * glm::dvec3(-0.65, 0, 0.9));
  return flux / std::max({flux.r, flux.g, flux.b});
}

}  // namespace sombrero::render
