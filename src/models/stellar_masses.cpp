#include "models/stellar_masses.h"

#include "scene/individual_stars.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

/// Kroupa's (2001) mass function between two limits, in solar masses. dN/dm is continuous, and falls as
/// m^-0.3 below 0.08, as m^-1.3 up to 0.5, and as m^-2.3 above that.
class KroupaMasses {
 public:
  KroupaMasses(double low, double high) : low_(low), high_(high) {
    for (std::size_t k = 0; k < kSegments.size(); ++k) {
      const Segment& segment = kSegments[k];
      counts_[k] = segment.count_below(std::clamp(high, segment.from, segment.to)) -
                   segment.count_below(std::clamp(low, segment.from, segment.to));
      total_ += counts_[k];
    }
  }

  /// Inverts the cumulative distribution.
  [[nodiscard]] double draw(Random& random) const {
    double count = total_ * random.uniform();
    std::size_t k = 0;
    while (k + 1 < kSegments.size() && count >= counts_[k]) count -= counts_[k++];
    const Segment& segment = kSegments[k];
    const double integral = segment.count_below(std::max(low_, segment.from)) + count;
    return std::clamp(std::pow(integral * segment.power / segment.height, 1 / segment.power), low_, high_);
  }

 private:
  struct Segment {
    double from, to;
    double height, power;  // dN/dm = height m^(power - 1)

    /// Up to a constant.
    [[nodiscard]] double count_below(double mass) const { return height * std::pow(mass, power) / power; }
  };
  static constexpr std::array<Segment, 3> kSegments = {
      {{0, 0.08, 1 / 0.08, 0.7}, {0.08, 0.5, 1, -0.3}, {0.5, HUGE_VAL, 0.5, -1.3}}};

  double low_, high_;
  std::array<double, kSegments.size()> counts_ = {};
  double total_ = 0;
};

}  // namespace

std::vector<StellarMass> draw_physical_stars(const Scene& scene, std::size_t galaxy) {
  constexpr double kMaxClusterMass = 1e7;  // solar masses, or some 20 million stars
  const Stars& stars = scene.galaxies[galaxy].stars;
  const double unit = solar_masses_in_unit(scene.units);
  const double age = stars.age * megayears_in_unit(scene.units);
  const double heaviest = std::max(stellar::turnoff_mass(age), stellar::kLightestSupernova);
  double left = scene.galaxies[galaxy].bulge.mass * unit;
  if (stars.min_mass >= heaviest) {
    throw InputError("at galaxy.{0}.stars.age, every star above galaxy.{0}.stars.min_mass has exploded",
                     galaxy + 1);
  }
  if (const double most = kMaxClusterMass * std::min(stars.max_mass, 1.0);
      left < stars.min_mass || left > most) {
    throw InputError(
        "galaxy.{0}.stars.masses = kroupa makes a particle for each star, so galaxy.{0}.bulge.mass must be "
        "from "
        "{1:g} to {2:g} solar masses, and it is {3:g}",
        galaxy + 1, stars.min_mass, most, left);
  }

  const double limit = std::min(stars.max_mass, heaviest);
  const KroupaMasses whole(stars.min_mass, limit);
  Random random = cluster_random(scene, galaxy, ClusterDraw::masses);
  std::vector<StellarMass> drawn;
  while (left >= stars.min_mass) {
    const double initial = (left < limit ? KroupaMasses(stars.min_mass, left) : whole).draw(random);
    const bool is_alive = age < stellar::lifetime(initial);
    const double present = is_alive ? initial : stellar::remnant_mass(initial);
    const double radius =
        is_alive ? stellar::main_sequence_radius(initial) : stellar::remnant_radius(initial);
    drawn.push_back({present / unit, initial / unit, radius * stellar::kSolarRadiusInKiloparsecs});
    left -= present;
  }
  return drawn;
}

std::vector<StellarMass> draw_scaled_stars(const Scene& scene, std::size_t galaxy, std::size_t count) {
  const Stars& stars = scene.galaxies[galaxy].stars;
  const KroupaMasses function(stars.min_mass, stars.max_mass);
  Random random = cluster_random(scene, galaxy, ClusterDraw::masses);
  std::vector<StellarMass> drawn(count);
  double total = 0;
  for (StellarMass& star : drawn)
    total += star.initial = stars.masses == StellarMasses::kroupa ? function.draw(random) : 1;
  for (StellarMass& star : drawn) star.present = star.initial *= scene.galaxies[galaxy].bulge.mass / total;
  return drawn;
}

}  // namespace sombrero::models
