// Integrated absolute magnitudes of the PARSEC 1.2S and COLIBRI isochrones (Bressan et al. 2012; Marigo et
// al. 2017), for one solar mass formed with Kroupa's mass function. They are interpolated in the logarithms
// of the age and the metallicity, and are constant beyond the table.

#include "analysis/mock/stellar_light.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "numerics/stellar_fits.h"
#include "sombrero/core/vectors.h"

namespace sombrero {
namespace {

constexpr std::size_t kPopulationAges = 13;
constexpr double kFirstLogAge = 0.6, kLogAgeStep = 0.3;  // of Myr: from 4 Myr to 16 Gyr
constexpr double kPoorMetallicity = 0.00155, kSolarMetallicity = 0.0147;

using MagnitudeTable = std::array<BandFluxes, kPopulationAges>;  // by age, and then as kBands
constexpr MagnitudeTable kPoorMagnitudes = {{
    {-1.13, -0.85, -1.06, -1.25, -1.46, -1.76, -1.98, -2.02},
    {-0.03, 0.88, 1.06, 1.12, 1.19, 1.33, 1.25, 1.26},
    {0.78, 1.51, 1.56, 1.49, 1.41, 1.25, 1.00, 0.96},
    {1.50, 2.01, 1.90, 1.67, 1.38, 0.79, 0.20, 0.10},
    {2.15, 2.52, 2.42, 2.27, 2.07, 1.69, 1.27, 1.21},
    {2.81, 3.09, 2.93, 2.73, 2.48, 2.02, 1.54, 1.44},
    {3.38, 3.58, 3.40, 3.19, 2.94, 2.47, 1.98, 1.88},
    {4.00, 4.11, 3.86, 3.62, 3.35, 2.85, 2.36, 2.22},
    {4.73, 4.73, 4.38, 4.09, 3.77, 3.19, 2.64, 2.40},
    {5.51, 5.45, 4.92, 4.53, 4.13, 3.50, 2.95, 2.85},
    {6.15, 6.17, 5.53, 5.09, 4.66, 4.03, 3.48, 3.40},
    {6.97, 6.91, 6.17, 5.68, 5.22, 4.54, 3.97, 3.88},
    {7.63, 7.50, 6.72, 6.19, 5.70, 5.00, 4.41, 4.31},
}};
constexpr MagnitudeTable kSolarMagnitudes = {{
    {-0.96, -0.06, 0.08, 0.11, 0.15, 0.25, 0.20, 0.20},
    {0.29, 1.19, 1.11, 0.69, -0.02, -1.13, -1.88, -2.14},
    {0.99, 1.59, 1.51, 1.28, 0.90, 0.13, -0.52, -0.73},
    {1.61, 2.12, 2.07, 1.85, 1.43, 0.53, -0.17, -0.40},
    {2.27, 2.64, 2.54, 2.37, 2.15, 1.66, 1.18, 1.05},
    {2.98, 3.25, 3.10, 2.88, 2.62, 2.00, 1.43, 1.21},
    {3.65, 3.75, 3.58, 3.38, 3.13, 2.49, 1.92, 1.72},
    {4.43, 4.34, 4.08, 3.83, 3.53, 2.75, 2.10, 1.81},
    {5.32, 5.16, 4.68, 4.33, 3.94, 3.12, 2.49, 2.24},
    {6.32, 6.10, 5.38, 4.88, 4.38, 3.46, 2.80, 2.60},
    {7.18, 6.89, 6.06, 5.49, 4.92, 3.99, 3.30, 3.12},
    {7.99, 7.63, 6.74, 6.13, 5.54, 4.59, 3.91, 3.72},
    {9.20, 8.39, 7.35, 6.67, 6.03, 5.02, 4.31, 4.12},
}};

// The fluxes are tabulated once on a finer grid, between whose nodes they are linear to 0.1%.
constexpr std::size_t kAgeDivisions = 16, kMetallicityNodes = 17;
constexpr std::size_t kAgeNodes = (kPopulationAges - 1) * kAgeDivisions + 1;

struct TablePlace {
  std::size_t node;
  double fraction;  // of the way to the next
};

TablePlace place_among(double position, std::size_t nodes) {
  const double inside = std::clamp(position, 0.0, static_cast<double>(nodes - 1));
  const std::size_t node = std::min(static_cast<std::size_t>(inside), nodes - 2);
  return {node, inside - static_cast<double>(node)};
}

std::vector<BandFluxes> tabulate_fluxes() {
  std::vector<BandFluxes> table;
  for (std::size_t z = 0; z < kMetallicityNodes; ++z) {
    for (std::size_t t = 0; t < kAgeNodes; ++t) {
      const TablePlace age = place_among(static_cast<double>(t) / kAgeDivisions, kPopulationAges);
      BandFluxes& fluxes = table.emplace_back();
      for (std::size_t band = 0; band < kBands.size(); ++band) {
        const auto in = [&](const MagnitudeTable& magnitudes) {
          return std::lerp(magnitudes[age.node][band], magnitudes[age.node + 1][band], age.fraction);
        };
        const double magnitude = std::lerp(in(kPoorMagnitudes), in(kSolarMagnitudes),
                                           static_cast<double>(z) / (kMetallicityNodes - 1));
        fluxes[band] = kBands[band].zero_point * std::pow(10, -0.4 * magnitude);
      }
    }
  }
  return table;
}

}  // namespace

BandFluxes population_fluxes(double megayears, double metallicity) {
  static const std::vector<BandFluxes> kFluxes = tabulate_fluxes();
  const TablePlace age = place_among(
      (std::log10(std::max(megayears, 1.0)) - kFirstLogAge) / kLogAgeStep * kAgeDivisions, kAgeNodes);
  const double richness = metallicity < kSolarMetallicity
                              ? std::log(std::max(metallicity / kPoorMetallicity, 1.0)) /
                                    std::log(kSolarMetallicity / kPoorMetallicity)
                              : 1;
  const TablePlace z = place_among(richness * (kMetallicityNodes - 1), kMetallicityNodes);
  const BandFluxes *const poor = &kFluxes[z.node * kAgeNodes + age.node], *const rich = poor + kAgeNodes;
  BandFluxes fluxes;
  for (std::size_t band = 0; band < kBands.size(); ++band) {
    const auto at = [&](const BandFluxes* pair) {
      return pair[0][band] + age.fraction * (pair[1][band] - pair[0][band]);
    };
    fluxes[band] = (1 - z.fraction) * at(poor) + z.fraction * at(rich);
  }
  return fluxes;
}

BandFluxes single_star_fluxes(double mass) {
  // Planck's law has the constants 2 h c, in Jy micron^3, and h c / k, in micron kelvins.
  constexpr double kFirstConstant = 3.97289e19, kSecondConstant = 14387.77;
  const double temperature = stellar::main_sequence_temperature(mass);
  const double solid_angle =
      kPi * square(stellar::main_sequence_radius(mass) * stellar::kSolarRadiusInKiloparsecs / kTenParsecs);
  BandFluxes fluxes;
  std::ranges::transform(kBands, fluxes.begin(), [&](const PhotometricBand& band) {
    return solid_angle * kFirstConstant / std::pow(band.wavelength, 3) /
           std::expm1(kSecondConstant / (band.wavelength * temperature));
  });
  return fluxes;
}

}  // namespace sombrero
