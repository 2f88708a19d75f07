#pragma once

#include <vector>

#include "sombrero/core/cosmology.h"
#include "sombrero/core/vectors.h"

namespace sombrero::models {

/// The linear matter power spectrum at redshift 0. Lengths are in Mpc/h.
class LinearSpectrum {
 public:
  /// `table` has increasing wavenumbers and their powers. If it is empty, Eisenstein and Hu's formula is
  /// used. Either is normalised to sigma8, if that is above 0. Throws InputError.
  LinearSpectrum(const Cosmology& cosmology, const std::vector<glm::dvec2>& table);

  /// Beyond the table, the spectrum is extrapolated as a power law.
  [[nodiscard]] double operator()(double wavenumber) const;
  /// The root-mean-square density contrast in spheres of that radius.
  [[nodiscard]] double sigma(double radius) const;
  /// The wavenumbers that its table spans.
  [[nodiscard]] glm::dvec2 range() const { return glm::exp(glm::dvec2(logs_.front().x, logs_.back().x)); }

 private:
  std::vector<glm::dvec2> logs_;
};

}  // namespace sombrero::models
