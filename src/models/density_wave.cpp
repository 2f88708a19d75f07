#include "models/density_wave.h"

#include <algorithm>
#include <complex>
#include <glm/trigonometric.hpp>

namespace sombrero::models {
namespace {

/// A point on a planar orbit, in the epicycle theory of Dehnen (1999). It holds at large eccentricities e,
/// and is exact for a harmonic core (gamma = 2 Omega / kappa = 1) and for Kepler (2). With a and v the radius
/// and speed of the circular orbit of the same energy, and M = kappa t since pericentre:
///   R = a (1 - e cos eta)^(gamma / 2),   M = eta - (gamma - 1) e sin eta,
///   R v_R = a v e sin eta,               R v_phi = a v sqrt(1 - e^2).
struct Epicycle {
  double gamma;
  double eccentricity;
  double eta;

  /// The inverse of `vector()`.
  static Epicycle of(double gamma, std::complex<double> vector) {
    const double mean_anomaly = std::arg(vector);
    Epicycle found{gamma, 2 * std::abs(vector) / (1 + std::norm(vector)), std::copysign(kPi, mean_anomaly)};
    // Starting from eta = pi, Newton's method converges monotonically.
    for (int pass = 0; pass < 30; ++pass) {
      const double residual = found.mean_anomaly() - mean_anomaly;
      if (std::abs(residual) < 1e-9) break;
      found.eta -= residual / (1 - found.lag() * std::cos(found.eta));
    }
    return found;
  }

  /// Kept below 1, so that M increases with eta under force laws steeper than Newton's.
  [[nodiscard]] double lag() const { return std::min(gamma - 1, 1.0) * eccentricity; }
  [[nodiscard]] double mean_anomaly() const { return eta - lag() * std::sin(eta); }
  [[nodiscard]] double circularity() const { return std::sqrt(1 - square(eccentricity)); }
  /// A complex number with argument M and modulus tanh(ellipticity / gamma).
  [[nodiscard]] std::complex<double> vector() const {
    return std::polar(eccentricity / (1 + circularity()), mean_anomaly());
  }
  /// The azimuth ahead of the guiding centre: gamma / 2 times (the true anomaly minus M).
  [[nodiscard]] double lead() const {
    const double true_anomaly = 2 * std::atan2(std::sqrt(1 + eccentricity) * std::sin(eta / 2),
                                               std::sqrt(1 - eccentricity) * std::cos(eta / 2));
    return gamma / 2 * (true_anomaly - mean_anomaly());
  }
};

/// Adds two epicycles' vectors. Small ones simply sum, and no sum reaches an eccentricity of 1.
std::complex<double> combined(std::complex<double> original, std::complex<double> added) {
  return (original + added) / (1.0 + std::conj(added) * original);
}

/// An orbit more eccentric than this has no meaningful guiding centre, and is left unchanged.
constexpr double kMaxEccentricity = 0.95;

/// The angle in radians by which the innermost dust's ovals lead the bar. The twist crowds them along the
/// bar's leading edges, where real bars have their dust lanes.
constexpr double kDustLead = 0.9;

/// Each ripple's strength relative to the arms'. Ripples soon wind up into random motion, so stronger ones
/// would blur the arms.
constexpr double kRippleStrength = 0.26;

/// Ovals R = a (1 + ellipticity cos m (phi - direction)) whose direction is -winding ln a have a minimum
/// spacing dR/da = 1 - ellipticity sqrt(1 + m^2 winding^2). This sets that spacing to 1 - strength.
double ellipticity_for(double strength, std::int64_t count, double winding) {
  return strength / std::hypot(1.0, static_cast<double>(count) * winding);
}

}  // namespace

DensityWave::DensityWave(const GalaxyField& field, const Galaxy& galaxy, Component component,
                         std::uint64_t seed)
    : field_(field),
      galaxy_(galaxy),
      is_dust_(component != Component::disc),
      bar_radius_(galaxy.bar.length * std::sqrt((1 + square(galaxy.bar.axis_ratio)) / 2)),
      epicycle_ratio2_(field.epicycle_ratio2()) {
  for (int i = 0; i < MeridianGrid::kNodes; ++i) {
    const double energy = field.potential(i, 0) + field.speed2(i, 0) / 2;
    circular_energy_.push_back(i == 0 ? energy : std::max(energy, circular_energy_.back()));
  }
  Random random(seed, UINT64_MAX);  // a stream that no particle uses
  for (const std::int64_t count : {5, 7, 8, 11, 14, 17})
    ripples_.push_back({count, random.uniform(1.2, 3.5), random.uniform(0, 2 * kPi)});
}

bool DensityWave::is_wanted(const Galaxy& galaxy, Component component) {
  return (component == Component::disc || component == Component::dust || component == Component::gas) &&
         (galaxy.arms.strength > 0 || galaxy.bar.length > 0);
}

double DensityWave::bar_weight(double radius) const {
  return bar_radius_ > 0 ? 1 - glm::smoothstep(0.8, 1.6, radius / bar_radius_) : 0;
}

DensityWave::Oval DensityWave::bar_at(double radius) const {
  const double inward = is_dust_ && radius < bar_radius_ ? 1 - radius / bar_radius_ : 0;
  return {-std::log(galaxy_.bar.axis_ratio) / 2 * (1 - square(inward)), kDustLead * square(inward)};
}

DensityWave::Oval DensityWave::arms_at(double radius) const {
  const Arms& arms = galaxy_.arms;
  const double winding = 1 / std::tan(glm::radians(arms.pitch));
  const double ellipticity = ellipticity_for(arms.strength, arms.count, winding);
  // The twist sets in smoothly, at the bar's end or else near the centre, where the ovals also become round.
  const double start = bar_radius_ > 0 ? 1.2 * bar_radius_ : galaxy_.disc.scale_length / 4;
  constexpr double kSharpness = 8;
  const double log_radius = std::log(radius / start);
  const double beyond =
      std::max(log_radius, 0.0) + std::log1p(std::exp(-kSharpness * std::abs(log_radius))) / kSharpness;
  return {ellipticity * glm::smoothstep(0.0, 1.0, radius / start), -winding * beyond};
}

DensityWave::Oval DensityWave::ripple_at(const Ripple& ripple, double radius) const {
  return {ellipticity_for(kRippleStrength * galaxy_.arms.strength, ripple.count, ripple.winding),
          ripple.direction - ripple.winding * std::log(radius / galaxy_.disc.scale_length)};
}

std::optional<double> DensityWave::circular_radius(double energy) const {
  if (!(energy > circular_energy_.front() && energy < circular_energy_.back())) return std::nullopt;
  const auto above = std::ranges::upper_bound(circular_energy_, energy);
  const double fraction = (energy - above[-1]) / (*above - above[-1]);
  return field_.grid.coordinate(static_cast<double>(above - circular_energy_.begin() - 1) + fraction);
}

Orbit DensityWave::applied_to(const Orbit& orbit) const {
  const double radius = std::hypot(orbit.position.x, orbit.position.y);
  const double azimuth = std::atan2(orbit.position.y, orbit.position.x);
  const Vec3 velocity = from_cylindrical(orbit.velocity, -azimuth);
  const std::optional<double> circle = circular_radius(field_.potential.at(field_.grid_index(radius, 0)) +
                                                       (square(velocity.x) + square(velocity.y)) / 2);
  if (!circle || velocity.y <= 0) return orbit;

  const double gamma = 1 / std::sqrt(epicycle_ratio2_.at(field_.grid_index(*circle, 0)));
  const double momentum = *circle * field_.circular_speed(*circle);
  const std::complex<double> phase(1 - std::pow(radius / *circle, 2 / gamma), radius * velocity.x / momentum);
  if (!(std::abs(phase) < kMaxEccentricity)) return orbit;
  const Epicycle original{gamma, std::abs(phase), std::arg(phase)};
  const double guiding_azimuth = azimuth - original.lead();

  // Apocentre, M = pi, comes as the guiding centre passes the oval's direction.
  const auto vector_of = [&](double ellipticity, double direction, std::int64_t lobes) {
    return std::polar(std::tanh(ellipticity / gamma),
                      static_cast<double>(lobes) * (guiding_azimuth - direction) + kPi);
  };
  const Oval bar = bar_at(*circle);
  const Oval arms = arms_at(*circle);
  const double weight = bar_weight(*circle);
  // With two arms, the bar's ovals continue into the arms, and begin to twist before they become rounder.
  const bool joined = galaxy_.arms.strength > 0 && galaxy_.arms.count == 2;
  std::complex<double> wave =
      combined(vector_of(weight * bar.ellipticity, bar.direction + (joined ? arms.direction : 0), 2),
               vector_of((1 - weight) * arms.ellipticity, arms.direction, galaxy_.arms.count));
  for (const Ripple& ripple : ripples_) {
    const Oval oval = ripple_at(ripple, *circle);
    wave = combined(wave, vector_of((1 - weight) * oval.ellipticity, oval.direction, ripple.count));
  }
  const Epicycle moved = Epicycle::of(gamma, combined(original.vector(), wave));

  const double new_radius = *circle * std::pow(1 - moved.eccentricity * std::cos(moved.eta), gamma / 2);
  const double new_azimuth = guiding_azimuth + moved.lead();
  const Vec3 new_velocity{momentum * moved.eccentricity * std::sin(moved.eta) / new_radius,
                          radius * velocity.y * moved.circularity() / original.circularity() / new_radius,
                          velocity.z};
  return {from_cylindrical({new_radius, 0, orbit.position.z}, new_azimuth),
          from_cylindrical(new_velocity, new_azimuth)};
}

}  // namespace sombrero::models
