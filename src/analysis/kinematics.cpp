// The measurements of a GalaxyStructure that need its velocities.

#include <complex>
#include <glm/trigonometric.hpp>

#include "analysis/weights.h"
#include "scene/analytic_field.h"
#include "scene/particle_softening.h"
#include "sombrero/engine/structure.h"

namespace sombrero {
namespace {

/// A disc particle, in the plane.
struct Star {
  std::complex<double> position, velocity;
  double weight;

  /// exp(2 i azimuth)
  [[nodiscard]] std::complex<double> harmonic() const { return position * position / std::norm(position); }
};

/// The radii between which the m = 2 mode is over half as strong as at its peak, and within 10 degrees of its
/// phase there. Empty if it is weak, or within the shot noise. `stars` are sorted by radius.
std::optional<std::pair<double, double>> bar_region(std::span<const Star> stars) {
  constexpr std::size_t kRings = 12;
  constexpr double kWeakest = 0.1;
  const std::size_t each = stars.size() / kRings;
  if (each == 0) return std::nullopt;
  std::array<std::complex<double>, kRings> waves;
  for (std::size_t ring = 0; ring < kRings; ++ring) {
    double total = 0;
    for (const Star& star : stars.subspan(ring * each, each)) {
      waves[ring] += star.weight * star.harmonic();
      total += star.weight;
    }
    waves[ring] /= total;
  }
  // Arms may be stronger, but lie farther out.
  const auto strength = [](const std::complex<double>& wave) { return std::abs(wave); };
  const std::size_t peak =
      std::ranges::max_element(waves.begin(), waves.begin() + kRings / 2, {}, strength) - waves.begin();
  if (strength(waves[peak]) < std::max(kWeakest, 4 / std::sqrt(static_cast<double>(each))))
    return std::nullopt;
  const auto belongs = [&](std::size_t ring) {
    const std::complex<double> ratio = waves[ring] / waves[peak];
    return std::abs(ratio) > 0.5 && std::abs(std::arg(ratio)) < 2 * glm::radians(10.0);
  };
  std::size_t first = peak;
  std::size_t last = peak;
  while (first > 0 && belongs(first - 1)) --first;
  while (last + 1 < kRings && belongs(last + 1)) ++last;
  return std::pair(std::abs(stars[first * each].position), std::abs(stars[(last + 1) * each - 1].position));
}

}  // namespace

// Dehnen, Semczuk and Schoenrich (2023). With C = sum of m W(R) exp(2 i phi), the bar lies at arg(C) / 2, and
// turns at Im(dC/dt / C) / 2. The window W is smooth, and its change counts the stars that cross the region's
// edges.
double GalaxyStructure::pattern_speed() const {
  const double reach = 2 * visible_radius();
  std::vector<Star> stars;
  for (const std::size_t i : disc()) {
    const Vec3 x = local(i);
    const Vec3 v = local_velocity(i);
    const Star star{{x.x, x.y}, {v.x, v.y}, weight_of(snapshot_.particles, i)};
    if (std::norm(star.position) > 0 && std::norm(star.position) < square(reach)) stars.push_back(star);
  }
  std::ranges::sort(stars, {}, [](const Star& star) { return std::norm(star.position); });
  const std::optional<std::pair<double, double>> region = bar_region(stars);
  if (!region || region->first == region->second) return 0;
  const double middle2 = square((region->first + region->second) / 2);
  std::complex<double> wave = 0;
  std::complex<double> change = 0;
  for (const Star& star : stars) {
    const double radius2 = std::norm(star.position);
    const double width2 = square(radius2 < middle2 ? region->first : region->second) - middle2;
    const double q = (radius2 - middle2) / width2;
    if (q >= 1) continue;
    const std::complex<double> rates = star.velocity / star.position;  // of ln(R), and of phi
    const double window = square(1 - q) * (1 + 2 * q);
    wave += star.weight * window * star.harmonic();
    change += star.weight * star.harmonic() *
              std::complex(-12 * q * (1 - q) * radius2 / width2 * rates.real(), 2 * window * rates.imag());
  }
  return std::norm(wave) > 0 ? (change / wave).imag() / 2 : 0;
}

double GalaxyStructure::bound_mass() const {
  struct Member {
    double radius2, mass, energy;  // specific: kinetic, plus the hosts' potential
    double depth = 0;              // the potential here of a unit mass at the centre
  };
  const Particles& particles = snapshot_.particles;
  const std::vector<AnalyticField> hosts = central_hosts();
  const double size = visible_radius();
  double far_potential = 0;  // the zero point, since a logarithmic potential has no limit
  for (const AnalyticField& host : hosts)
    far_potential += host.at(centre_ + Vec3(1000 * size, 0, 0), snapshot_.time).w;

  const ParticleSoftenings softenings(scene_, particles);
  std::vector<Member> members;
  for (const std::size_t i : all_) {
    if (particles.mass[i] == 0) continue;
    const Vec3 offset = offset_of(i);
    const double radius2 = glm::dot(offset, offset);
    double energy = 0.5 * square(glm::distance(particles.velocity[i], velocity_)) - far_potential;
    for (const AnalyticField& host : hosts) energy += host.at(particles.position[i], snapshot_.time).w;
    for (const RigidHalo& halo : snapshot_.halos)
      energy += halo.galaxy == galaxy_ ? halo.at(std::sqrt(radius2)).y : 0;
    const ForceLaw law{std::max(softenings(i), 1e-6 * size), scene_.power};
    members.push_back({radius2, particles.mass[i], energy, scene_.gravity() * law.potential(radius2)});
  }
  std::ranges::sort(members, {}, &Member::radius2);

  constexpr int kMostRounds = 50;
  // Nothing escapes a force that falls as slowly as 1 / r.
  for (int round = 0; round < kMostRounds && scene_.power > 1 && members.size() > 1; ++round) {
    double outer = 0;  // the potential of the shells beyond
    for (const Member& member : members) outer += member.mass * member.depth;
    double inner = 0;
    std::size_t kept = 0;
    for (const Member& member : members) {
      outer -= member.mass * member.depth;
      const bool is_bound = member.energy + inner * member.depth + outer <= 0;
      inner += member.mass;
      if (is_bound) members[kept++] = member;
    }
    if (kept == members.size()) break;
    members.resize(kept);
  }
  double mass = 0;
  for (const Member& member : members) mass += member.mass;
  return mass;
}

std::map<Component, std::vector<GalaxyStructure::Shell>> GalaxyStructure::profiles(
    const std::vector<double>& radii) const {
  constexpr double kWidth = 1.2;
  struct Sums {
    double density = 0;
    std::array<WeightedMoments, 4> velocities;  // of v_R, v_phi, v_z and v_r
  };
  const Particles& particles = snapshot_.particles;
  const bool is_flat = scene_.dimensions == 2;
  std::map<Component, std::vector<Shell>> result;
  for (const auto& [component, members] : members_) {
    std::vector<Sums> shells(radii.size());
    for (const std::size_t i : members) {
      const Vec3 x = local(i);
      const Vec3 v = local_velocity(i);
      const double r = glm::length(x);
      const double around = std::max(std::hypot(x.x, x.y), 1e-300);
      const glm::dvec4 parts((x.x * v.x + x.y * v.y) / around, (x.x * v.y - x.y * v.x) / around, v.z,
                             glm::dot(x, v) / r);
      for (std::size_t k = 0; k < radii.size(); ++k) {
        if (!(r > radii[k] / kWidth && r < radii[k] * kWidth)) continue;
        // Weighted so that any power law from r^0 to r^-3 comes out within 1.5% of its value at the radius.
        const double volume =
            is_flat ? 2 * kPi * r * radii[k] : 4 * kPi * r * radii[k] * std::sqrt(r * radii[k]);
        shells[k].density += particles.mass[i] / (volume * 2 * std::log(kWidth));
        for (int part = 0; part < 4; ++part)
          shells[k].velocities[part].add(weight_of(particles, i), parts[part]);
      }
    }
    for (const Sums& sums : shells) {
      glm::dvec4 variance(0);
      for (int part = 0; part < 4; ++part)
        variance[part] = std::fmax(sums.velocities[part].variance(), 0);  // turns NaN into 0
      result[component].push_back({sums.density,
                                   std::sqrt((variance.x + variance.y + variance.z) / scene_.axes()),
                                   std::sqrt(variance.w)});
    }
  }
  return result;
}

}  // namespace sombrero
