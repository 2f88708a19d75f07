#include "numerics/stellar_fits.h"

#include <algorithm>
#include <cmath>

#include "sombrero/core/vectors.h"

namespace sombrero::stellar {
namespace {

// log10(lifetime / Myr) = kLife0 + kLife1 x + kLife2 x^2, with x = log10(mass). Above the parabola's minimum,
// near 106 solar masses, the lifetime is held constant.
constexpr double kLogZ = -1.69897;
constexpr double kLife0 = 10.13 + kLogZ * (0.07547 - 0.008084 * kLogZ) - 6;
constexpr double kLife1 = -4.424 - kLogZ * (0.7939 + 0.1187 * kLogZ);
constexpr double kLife2 = 1.262 + kLogZ * (0.3385 + 0.05417 * kLogZ);
constexpr double kLightestMortal = 0.6;
constexpr double kLightestBlackHoleProgenitor = 40;

/// Returns a function that raises the mass to a power, within the range of the main-sequence fits.
auto powers_of_mass(double mass) {
  return [m = std::clamp(mass, 0.1, 100.0)](double power) { return std::pow(m, power); };
}

}  // namespace

double lifetime(double initial) {
  if (initial < kLightestMortal) return HUGE_VAL;
  const double x = std::min(std::log10(initial), -kLife1 / (2 * kLife2));
  return std::pow(10, kLife0 + x * (kLife1 + x * kLife2));
}

double turnoff_mass(double age) {
  if (age < lifetime(kHeaviestStar)) return HUGE_VAL;
  const double discriminant = std::max(square(kLife1) - 4 * kLife2 * (kLife0 - std::log10(age)), 0.0);
  return std::max(std::pow(10, (-kLife1 - std::sqrt(discriminant)) / (2 * kLife2)), kLightestMortal);
}

double remnant_mass(double initial) {
  if (initial < kLightestSupernova) return 0.48 + 0.077 * initial;
  return initial < kLightestBlackHoleProgenitor ? kNeutronStarMass : initial / 2;
}

double remnant_radius(double initial) {
  constexpr double kChandrasekharMass = 1.44;
  const double mass = remnant_mass(initial);
  if (initial >= kLightestBlackHoleProgenitor) return 4.24e-6 * mass;  // Schwarzschild's
  if (initial >= kLightestSupernova) return 1.4e-5;                    // 10 km
  const double ratio = std::cbrt(square(kChandrasekharMass / mass));
  return 0.0115 * std::sqrt(ratio - 1 / ratio);
}

double main_sequence_radius(double mass) {
  const auto m = powers_of_mass(mass);
  return (1.715359 * m(2.5) + 6.597788 * m(6.5) + 10.08855 * m(11) + 1.012495 * m(19) +
          0.07490166 * m(19.5)) /
         (0.01077422 + 3.082234 * m(2) + 17.84778 * m(8.5) + m(18.5) + 0.00022582 * m(19.5));
}

double main_sequence_luminosity(double mass) {
  const auto m = powers_of_mass(mass);
  return (0.3970417 * m(5.5) + 8.527626 * m(11)) /
         (0.00025546 + m(3) + 5.432889 * m(5) + 5.563579 * m(7) + 0.7886606 * m(8) + 0.00586685 * m(9.5));
}

double main_sequence_temperature(double mass) {
  constexpr double kSolarTemperature = 5772;
  return kSolarTemperature *
         std::sqrt(std::sqrt(main_sequence_luminosity(mass)) / main_sequence_radius(mass));
}

// Solves T / 4600 K = 1 / (y + 0.54) + 1 / (y - 0.54), where y = 0.92 (B - V) + 1.16.
double main_sequence_colour_index(double mass) {
  const double t = main_sequence_temperature(mass) / 4600;
  return ((1 + std::hypot(1, 0.54 * t)) / t - 1.16) / 0.92;
}

}  // namespace sombrero::stellar
