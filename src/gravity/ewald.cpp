#include "gravity/ewald.h"

#include "numerics/polynomial.h"
#include "numerics/quadrature.h"

namespace sombrero {
namespace {

/// tau_s: the smooth part consists of the Gaussians exp(-tau r^2) with tau below this. The short-range part
/// is then damped by exp(-tau_s / 4) = 8e-7 at half a box, about as much as the first omitted Fourier mode.
constexpr double kSplit = 56;

/// The integral of term(tau) times the unsoftened law's Gaussian density, over the smooth part. The
/// integrands fall as tau^(3/4) or faster, so 36 e-folds of tau leave out about 1e-12.
template <class Term>
double over_smooth_part(double power, Term&& term) {
  const ForceLaw law{0, power};
  return integral(std::log(kSplit) - 36, std::log(kSplit), 72, [&](double log_tau) {
    const double tau = std::exp(log_tau);
    return law.gaussian_density(tau) * term(tau);
  });
}

double smooth_force_factor_at(double power, double r2) {
  return over_smooth_part(power, [&](double tau) { return 2 * tau * std::exp(-tau * r2); });
}

/// The additive constant is chosen so that this equals the full potential one box length away.
double smooth_potential_at(double power, double r2) {
  return ForceLaw{0, power}.potential(1) -
         over_smooth_part(power, [&](double tau) { return std::expm1(-tau * r2) - std::expm1(-tau); });
}

/// The mean over the box of a function of squared distance, integrated along rays from the centre to one
/// face.
template <class Function>
double mean_over_box(int dimensions, Function&& function) {
  const auto along_ray = [&](double end2) {
    return integral(-16, 0, 16, [&](double log_fraction) {
      const double fraction = std::exp(log_fraction);
      return dimensions * std::pow(fraction, dimensions) * function(square(fraction) * end2);
    });
  };
  return 2 * integral(0, 0.5, 2, [&](double u) {
           if (dimensions == 2) return along_ray(0.25 + u * u);
           return 2 * integral(0, 0.5, 2, [&](double v) { return along_ray(0.25 + u * u + v * v); });
         });
}

}  // namespace

Ewald::Ewald(const ForceSetup& setup) {
  const double power = setup.law.power;
  const double nearest = 1 / std::sqrt(kCore);
  const double farthest = 1 / std::sqrt(kCore + 0.25 * setup.dimensions);
  scale = static_cast<float>(2 / (nearest - farthest));
  shift = static_cast<float>(1 - scale * nearest);
  const auto r2_at = [&](double t) { return square(scale / (t - shift)) - kCore; };
  smooth_force_factor =
      fit_polynomial<kTerms>(-1, 1, [&](double t) { return smooth_force_factor_at(power, r2_at(t)); });
  smooth_potential =
      fit_polynomial<kTerms>(-1, 1, [&](double t) { return smooth_potential_at(power, r2_at(t)); });
  self_potential = static_cast<float>(smooth_potential_at(power, 0));

  const double mean = mean_over_box(
      setup.dimensions, [&](double r2) { return setup.law.potential(r2) - evaluate(smooth_potential, r2); });
  potential_offset = static_cast<float>(-setup.total_mass * mean);

  std::array<double, square(kMaxWaveNumber) + 1> coefficient{};
  for (std::size_t n2 = 1; n2 < coefficient.size(); ++n2) {
    coefficient[n2] = 2 * over_smooth_part(power, [&](double tau) {
                        return std::pow(kPi / tau, setup.dimensions / 2.0) *
                               std::exp(-square(kPi) * static_cast<double>(n2) / tau);
                      });
  }
  const int max_z = setup.dimensions == 3 ? kMaxWaveNumber : 0;
  for (int z = 0; z <= max_z; ++z) {
    for (int y = z > 0 ? -kMaxWaveNumber : 0; y <= kMaxWaveNumber; ++y) {
      for (int x = z > 0 || y > 0 ? -kMaxWaveNumber : 1; x <= kMaxWaveNumber; ++x) {
        const int n2 = x * x + y * y + z * z;
        if (n2 <= square(kMaxWaveNumber)) waves.emplace_back(x, y, z, coefficient[n2]);
      }
    }
  }
}

}  // namespace sombrero
