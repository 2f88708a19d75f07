#pragma once

#include <array>
#include <vector>

#include "numerics/force_setup.h"

namespace sombrero {

/// Exact gravity in the periodic unit box, for any force power, in 2D or 3D.
///
/// The unsoftened law is split into a smooth part, summed over all images in Fourier space, and a short-range
/// part that is negligible beyond half a box. A pair then adds the softened law minus the smooth part, at its
/// nearest image. This is the sum of Ewald (1921), which Hernquist, Bouchet and Suto (1991) applied to N-body
/// cosmology.
///
/// With w = ForceLaw::gaussian_density, D dimensions, and integrals over ln(tau) up to a split tau_s, the
/// smooth part's potential and its sum over images are, up to constants:
///   -integral w exp(-tau r^2),   which for Newton's law is -erf(r sqrt(tau_s)) / r;
///   -sum_n A_n cos(2 pi n.d),   A_n = 2 integral w (pi / tau)^(D/2) exp(-pi^2 n.n / tau).
/// Leaving out n = 0 subtracts the mean density.
struct Ewald {
  /// Each term costs two operations per pair. The test Direct.EqualsTheEwaldSum bounds the remaining error.
  static constexpr int kTerms = 13;
  /// The omitted Fourier modes are damped by a factor of exp(-pi^2 9^2 / tau_s) = 6e-7 or smaller.
  static constexpr int kMaxWaveNumber = 9;

  /// The smooth part is a polynomial in t = scale / sqrt(r^2 + kCore) + shift, highest power first. Like t,
  /// it is flat at the centre and a power of r at large distances, so few terms are needed.
  static constexpr float kCore = 0.1F;
  float scale = 0;
  float shift = 0;
  std::array<float, kTerms> smooth_force_factor{};
  std::array<float, kTerms> smooth_potential{};

  /// Integer wave vectors n in xyz, one of each opposite pair, with their coefficients A_n in w.
  std::vector<Record> waves;

  float self_potential = 0;    // of a unit mass in its own Fourier sum, to be subtracted
  float potential_offset = 0;  // makes the mean potential zero

  explicit Ewald(const ForceSetup& setup);

  [[nodiscard]] double evaluate(const std::array<float, kTerms>& polynomial, double r2) const {
    const double t = scale / std::sqrt(r2 + kCore) + shift;
    double sum = 0;
    for (const float coefficient : polynomial) sum = sum * t + coefficient;
    return sum;
  }
};

}  // namespace sombrero
