#pragma once

#include <vector>

#include "sombrero/core/cosmology.h"
#include "sombrero/core/vectors.h"

namespace sombrero::models {

/// The power of the density's ripples by linear theory, today. Lengths are in Mpc/h.
class LinearSpectrum {
 public:
  /// `table` has rising wavenumbers beside their powers; if it is empty, Eisenstein and Hu's formula serves.
  /// Either is scaled to a sigma8 above 0. Throws InputError.
  LinearSpectrum(const Cosmology& cosmology, const std::vector<glm::dvec2>& table);

  /// Beyond its table it goes on as a power law.
  [[nodiscard]] double operator()(double wavenumber) const;
  /// The root-mean-square contrast in spheres of that radius.
  [[nodiscard]] double sigma(double radius) const;
  /// The wavenumbers that its table spans.
  [[nodiscard]] glm::dvec2 range() const { return glm::exp(glm::dvec2(logs_.front().x, logs_.back().x)); }

 private:
  std::vector<glm::dvec2> logs_;
};

}  // namespace sombrero::models
