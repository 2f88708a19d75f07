#include "analysis/linear_theory.h"
#include "numerics/quadrature.h"
#include "sombrero/engine/cosmic_structure.h"

namespace sombrero {
namespace {

/// dn / d ln M = f(sigma) (rho / M) |d ln sigma / d ln M|, with the f of Watson et al. (2013, eq. 12).
double expected_density(const LinearTheory& theory, double mean_density, double mass) {
  constexpr double kNudge = 0.02;
  const double radius = std::cbrt(3 * mass / (4 * kPi * mean_density));
  const double inner = theory.sigma(radius * std::exp(-kNudge)),
               outer = theory.sigma(radius * std::exp(kNudge));
  const double sigma = std::sqrt(inner * outer);
  const double collapsed = 0.282 * (std::pow(1.406 / sigma, 2.163) + 1) * std::exp(-1.210 / square(sigma));
  return collapsed * mean_density / mass * std::log(inner / outer) / (6 * kNudge);
}

}  // namespace

std::vector<MassBin> mass_function(const Scene& scene, const Snapshot& snapshot,
                                   const std::vector<FoundHalo>& halos) {
  require_cubic_box(scene, "a mass function needs");
  const double width = std::log(10.0) / 4, volume = std::pow(scene.periodic, 3);
  std::vector<double> logs;
  for (const FoundHalo& halo : halos) {
    if (halo.particles > 1) logs.push_back(std::log(halo.mass * (1 - std::pow(halo.particles, -0.6))));
  }
  if (logs.empty()) return {};
  // The first bin starts at the lightest halo, so that it is whole.
  const auto [first, last] = std::ranges::minmax(logs);
  std::vector<MassBin> bins(static_cast<std::size_t>((last - first) / width) + 1);
  for (const double log_mass : logs) ++bins[static_cast<std::size_t>((log_mass - first) / width)].halos;
  const std::optional<LinearTheory> theory = LinearTheory::of(scene, snapshot);
  for (std::size_t k = 0; k < bins.size(); ++k) {
    const double low = first + static_cast<double>(k) * width;
    bins[k].mass = std::exp(low + width / 2);
    bins[k].density = static_cast<double>(bins[k].halos) / volume / width;
    bins[k].expected = integral(low, low + width, 1, [&](double log_mass) {
      return theory ? expected_density(*theory, mass_of_universe(scene) / volume, std::exp(log_mass)) / width
                    : NAN;
    });
  }
  return bins;
}

}  // namespace sombrero
