#include "models/linear_spectrum.h"

#include <algorithm>
#include <numbers>

#include "numerics/quadrature.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

/// The transfer function of Eisenstein and Hu (1998), with baryon acoustic oscillations. Lengths are in Mpc,
/// and the numbers in the comments are the paper's equation numbers.
class Transfer {
 public:
  explicit Transfer(const Cosmology& cosmology) {
    constexpr double kTheta2 = 2.7255 * 2.7255 / (2.7 * 2.7);  // the CMB temperature over 2.7 K, squared
    baryon_fraction_ = std::max(cosmology.omega_baryon / cosmology.omega_matter, 1e-6);
    const double matter = cosmology.omega_matter * square(cosmology.h()), baryons = baryon_fraction_ * matter;
    const double z_equality = 2.5e4 * matter / square(kTheta2);  // 2
    k_equality_ = 7.46e-2 * matter / kTheta2;                    // 3
    const double b1 = 0.313 * std::pow(matter, -0.419) * (1 + 0.607 * std::pow(matter, 0.674));
    const double z_drag = 1291 * std::pow(matter, 0.251) / (1 + 0.659 * std::pow(matter, 0.828)) *
                          (1 + b1 * std::pow(baryons, 0.238 * std::pow(matter, 0.223)));  // 4
    const double r_drag = 31.5e3 * baryons / square(kTheta2) / z_drag;                    // 5
    const double r_equality = r_drag * z_drag / z_equality;
    sound_horizon_ = 2 / (3 * k_equality_) * std::sqrt(6 / r_equality) *
                     std::log((std::sqrt(1 + r_drag) + std::sqrt(r_drag + r_equality)) /
                              (1 + std::sqrt(r_equality)));  // 6
    k_silk_ =
        1.6 * std::pow(baryons, 0.52) * std::pow(matter, 0.73) * (1 + std::pow(10.4 * matter, -0.95));  // 7

    const double a1 = std::pow(46.9 * matter, 0.670) * (1 + std::pow(32.1 * matter, -0.532));
    const double a2 = std::pow(12.0 * matter, 0.424) * (1 + std::pow(45.0 * matter, -0.582));
    alpha_cold_ = std::pow(a1, -baryon_fraction_) * std::pow(a2, -std::pow(baryon_fraction_, 3));  // 11
    beta_cold_ = 1 / (1 + 0.944 / (1 + std::pow(458 * matter, -0.708)) *
                              (std::pow(1 - baryon_fraction_, std::pow(0.395 * matter, -0.0266)) - 1));  // 12
    const double y = (1 + z_equality) / (1 + z_drag), root = std::sqrt(1 + y);
    alpha_baryon_ = 2.07 * k_equality_ * sound_horizon_ * std::pow(1 + r_drag, -0.75) * y *
                    ((2 + 3 * y) * std::log((root + 1) / (root - 1)) - 6 * root);  // 14, 15
    beta_node_ = 8.41 * std::pow(matter, 0.435);                                   // 23
    beta_baryon_ = 0.5 + baryon_fraction_ + (3 - 2 * baryon_fraction_) * std::hypot(17.2 * matter, 1);  // 24
  }

  double operator()(double k) const {
    const double q = k / (13.41 * k_equality_), ks = k * sound_horizon_;
    const auto pressureless = [q](double alpha, double beta) {  // 19, 20
      const double logarithm = std::log(std::numbers::e + 1.8 * beta * q);
      return logarithm / (logarithm + (14.2 / alpha + 386 / (1 + 69.9 * std::pow(q, 1.08))) * q * q);
    };
    const double cold = glm::mix(pressureless(alpha_cold_, beta_cold_), pressureless(1, beta_cold_),
                                 1 / (1 + std::pow(ks / 5.4, 4)));          // 17, 18
    const double phase = ks / std::cbrt(1 + std::pow(beta_node_ / ks, 3));  // 22
    const double baryons =
        (pressureless(1, 1) / (1 + square(ks / 5.2)) +
         alpha_baryon_ / (1 + std::pow(beta_baryon_ / ks, 3)) * std::exp(-std::pow(k / k_silk_, 1.4))) *
        std::sin(phase) / phase;                       // 21
    return glm::mix(cold, baryons, baryon_fraction_);  // 16
  }

 private:
  double baryon_fraction_, k_equality_, sound_horizon_, k_silk_, alpha_cold_, beta_cold_, alpha_baryon_,
      beta_node_, beta_baryon_;
};

}  // namespace

LinearSpectrum::LinearSpectrum(const Cosmology& cosmology, const std::vector<glm::dvec2>& table) {
  for (const glm::dvec2& row : table) logs_.push_back(glm::log(row));
  if (table.empty()) {
    if (cosmology.omega_baryon >= cosmology.omega_matter)
      throw InputError(
          "cosmology.omega_baryon, {:g}, must be below cosmology.omega_matter, {:g}, of which it is a part",
          cosmology.omega_baryon, cosmology.omega_matter);
    constexpr int kEachWay = 2000;
    constexpr double kSpacing = 0.008;  // about twenty rows per baryon acoustic oscillation
    const Transfer transfer(cosmology);
    for (int i = -kEachWay; i <= kEachWay; ++i) {
      const double log_k = i * kSpacing;
      logs_.emplace_back(log_k, cosmology.spectral_index * log_k +
                                    std::log(square(transfer(std::exp(log_k) * cosmology.h()))));
    }
  }
  const double unscaled_sigma8 = sigma(8);
  if (!std::isnormal(unscaled_sigma8)) throw InputError("the spectrum gives no finite sigma8");
  const double shift = cosmology.sigma8 > 0 ? 2 * std::log(cosmology.sigma8 / unscaled_sigma8) : 0;
  for (glm::dvec2& row : logs_) row.y += shift;
}

double LinearSpectrum::operator()(double wavenumber) const {
  const double log_k = std::log(wavenumber);
  const auto above = std::ranges::upper_bound(logs_.begin() + 1, logs_.end() - 1, log_k, {},
                                              [](const glm::dvec2& row) { return row.x; });
  const glm::dvec2 low = above[-1], high = above[0];
  return std::exp(glm::mix(low.y, high.y, (log_k - low.x) / (high.x - low.x)));
}

// sigma^2 = integral of P(k) W(k R)^2 k^3 / (2 pi^2) d ln k, with W(x) = 3 (sin x - x cos x) / x^3.
double LinearSpectrum::sigma(double radius) const {
  return std::sqrt(integral(std::log(1e-3), std::log(200.0), 400, [&](double log_x) {
    const double x = std::exp(log_x), k = x / radius;
    return (*this)(k)*k * k * k * square(3 * (std::sin(x) - x * std::cos(x)) / (x * x * x)) / (2 * kPi * kPi);
  }));
}

}  // namespace sombrero::models
