#include "gravity/classic/classic_plan.h"

#include "numerics/smoothing.h"
#include "sombrero/core/errors.h"

namespace sombrero {

ClassicPlan::ClassicPlan(const ForceSetup& setup)
    : cells(setup.grid), inverse_cell(static_cast<float>(setup.grid / setup.classic_side)) {
  constexpr int kMaxCells3d = 512;  // 3 GiB, at 24 bytes a cell
  if (setup.dimensions == 3 && cells > kMaxCells3d) {
    throw InputError("blur-classic keeps its whole image, so in 3D grid can be at most {}, not {}",
                     kMaxCells3d, cells);
  }
  // A Gaussian narrower than 0.7 cells quickly loses variance when it is sampled.
  const double sigma = std::clamp(setup.classic_range * inverse_cell, 0.7, cells / 2.0);
  taps = unit_gaussian_taps(sigma);

  constexpr double kCloudVariance = 0.5;  // cells^2: 1/4 from deposition and 1/4 from interpolation
  const double cells_wide = std::sqrt(square(sigma) * setup.classic_passes + kCloudVariance);
  width = cells_wide / inverse_cell;
  // At one width from its centre, a Gaussian well of depth W gives an acceleration of W exp(-1/2) / width,
  // which is matched to the true force law. The image holds a unit mass as a Gaussian of unit sum, and
  // `depth` converts that to the well.
  const double well =
      setup.classic_strength * square(width) * setup.law.force_factor(square(width)) * std::exp(0.5);
  depth = static_cast<float>(well * std::pow(std::sqrt(2 * kPi) * cells_wide, setup.dimensions));
  self_potential = static_cast<float>(-well * (1 - setup.classic_memory));
}

}  // namespace sombrero
