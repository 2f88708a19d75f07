#include "models/primordial_binaries.h"

#include <set>

#include "scene/individual_stars.h"

namespace sombrero::models {
namespace {

/// A point of a Kepler orbit at a random time, with a random orientation.
Orbit random_kepler_point(double gravitational_parameter, double axis, double eccentricity, Random& random) {
  // The time spent near the eccentric anomaly E is proportional to r / a = 1 - e cos E.
  double anomaly = 0, distance = 0;
  do {
    anomaly = 2 * kPi * random.uniform();
    distance = 1 - eccentricity * std::cos(anomaly);
  } while (2 * random.uniform() > distance);
  const Vec3 major = random.direction(3);
  const Vec3 minor =
      std::sqrt(1 - square(eccentricity)) * glm::normalize(glm::cross(major, random.direction(3)));
  return {axis * ((std::cos(anomaly) - eccentricity) * major + std::sin(anomaly) * minor),
          std::sqrt(gravitational_parameter / axis) / distance *
              (std::cos(anomaly) * minor - std::sin(anomaly) * major)};
}

}  // namespace

// The stars are in random order, so taking the primaries in turn gives every mass the same chance.
void pair_stars(std::vector<StellarMass>& stars, std::size_t pairs, Random random) {
  if (pairs == 0) return;
  std::set<std::pair<double, std::size_t>> unpaired;
  for (std::size_t i = 0; i < stars.size(); ++i) unpaired.emplace(stars[i].initial, i);
  const double lightest = unpaired.begin()->first;
  std::vector<StellarMass> ordered;
  ordered.reserve(stars.size());
  for (std::size_t i = 0; i < stars.size(); ++i) {
    if (unpaired.erase({stars[i].initial, i}) == 0) continue;
    ordered.push_back(stars[i]);
    if (ordered.size() > 2 * pairs) continue;
    const double wanted = random.uniform(lightest, stars[i].initial);
    auto nearest = unpaired.lower_bound({wanted, 0});
    if (nearest == unpaired.end() ||
        (nearest != unpaired.begin() && wanted - std::prev(nearest)->first < nearest->first - wanted))
      --nearest;
    ordered.push_back(stars[nearest->second]);
    if (nearest->first > stars[i].initial) std::swap(ordered.back(), ordered[ordered.size() - 2]);
    unpaired.erase(nearest);
  }
  stars = std::move(ordered);
}

BinaryOrbits::BinaryOrbits(const Scene& scene, std::size_t galaxy, std::span<const Orbit> centres,
                           double widest)
    : scene_(scene), galaxy_(galaxy), centres_(centres), widest_(widest) {
  for (std::size_t i = 0; i < centres.size(); ++i) by_x_.emplace_back(centres[i].position.x, i);
  std::ranges::sort(by_x_);
}

// Stars with true masses have the periods and eccentricities of nearby solar-type stars (Raghavan et al.
// 2010). Others have no scale but the cluster's, so they are hard binaries of 3 to 300 kT, with a uniform
// logarithm of the axis (Opik's law) and thermal eccentricities.
std::pair<double, double> BinaryOrbits::draw_shape(double gravitational_parameter, Random& random) const {
  if (!has_physical_stars(scene_.galaxies[galaxy_], scene_)) {
    const double axis = widest_ / std::pow(100, random.uniform());
    return {axis, std::sqrt(random.uniform(0, 0.98))};
  }
  constexpr double kCircularisedDays = 12;
  constexpr double kDay = units_of(UnitSystem::galactic).time_unit / 365.25e6;  // in kpc / (km/s)
  const double days = std::pow(10, 5.03 + 2.28 * random.normal());
  return {std::cbrt(gravitational_parameter * square(days * kDay / (2 * kPi))),
          days < kCircularisedDays ? 0 : random.uniform()};
}

bool BinaryOrbits::has_neighbour_within(std::size_t pair, double distance) const {
  const Vec3& centre = centres_[pair].position;
  for (auto other = std::ranges::lower_bound(by_x_, std::pair(centre.x - distance, std::size_t{0}));
       other != by_x_.end() && other->first < centre.x + distance; ++other) {
    if (other->second != pair && glm::distance(centres_[other->second].position, centre) < distance)
      return true;
  }
  return false;
}

std::optional<Orbit> BinaryOrbits::draw(std::size_t pair, const StellarMass& first,
                                        const StellarMass& second) const {
  constexpr int kMaxTries = 1000;
  constexpr double kLeastPericentre = 3;  // in summed radii, which keeps both stars inside their Roche lobes
  constexpr double kClearance = 4;        // in apocentres
  const double gravitational_parameter = scene_.gravity() * (first.present + second.present);
  Random random = cluster_random(scene_, galaxy_, ClusterDraw::binary, pair);
  // Without stellar radii, a pair that is too close to a neighbour can always be made harder.
  const double shrinkage = first.radius > 0 ? 1 : 0.98;
  for (int tries = 0; tries < kMaxTries; ++tries) {
    auto [axis, eccentricity] = draw_shape(gravitational_parameter, random);
    axis *= std::pow(shrinkage, tries);
    if (axis * (1 - eccentricity) > kLeastPericentre * (first.radius + second.radius) &&
        !has_neighbour_within(pair, kClearance * axis * (1 + eccentricity)))
      return random_kepler_point(gravitational_parameter, axis, eccentricity, random);
  }
  return std::nullopt;
}

}  // namespace sombrero::models
