// M200 and R200 by spherical overdensity. The concentration c comes from the dark matter's mean radius within
// R200, which is less biased than a fit where there are few particles (Wang, Mo, Chen and Schaye 2024). For
// an NFW profile,
//   <r> / R200 = (c - 2 ln(1 + c) + c / (1 + c)) / (c (ln(1 + c) - c / (1 + c))).
// Model galaxies in open space are often cut off well inside R200, which would read as a huge concentration.
// There the same relation gives the scale radius from the inner half of the dark matter.

#include "analysis/hubble_law.h"
#include "analysis/order_statistics.h"
#include "io/table/unit_names.h"
#include "numerics/quadrature.h"
#include "sombrero/engine/cosmic_structure.h"
#include "spatial/point_tree.h"

namespace sombrero {
namespace {

constexpr double kVirialOverdensity = 200;

/// Where is_below(x) stops being true, to one part in a million.
template <class IsBelow>
double geometric_bisection(double low, double high, IsBelow&& is_below) {
  while (high > (1 + 1e-6) * low) {
    const double middle = std::sqrt(low * high);
    (is_below(middle) ? low : high) = middle;
  }
  return high;
}

/// NaN outside the range that is searched, as for a halo with a flat core as large as itself.
double nfw_concentration(double mean_radius) {
  const auto mean_radius_at = [](double c) {
    return (c - 2 * std::log1p(c) + c / (1 + c)) / (c * (std::log1p(c) - c / (1 + c)));
  };
  constexpr double kLeast = 0.01, kMost = 1e4;
  if (!(mean_radius < mean_radius_at(kLeast) && mean_radius > mean_radius_at(kMost))) return NAN;
  return geometric_bisection(kLeast, kMost, [&](double c) { return mean_radius_at(c) > mean_radius; });
}

/// The centre of mass of ever smaller spheres.
Vec3 densest_point(const Particles& particles, std::vector<std::uint32_t> rows, Vec3 centre, double box) {
  const std::size_t fewest = std::max<std::size_t>(rows.size() / 200, 10);
  const auto offset_of = [&](std::uint32_t row) {
    return nearest_image(particles.position[row] - centre, box);
  };
  while (rows.size() > fewest) {
    std::vector<double> radii2(rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k)
      radii2[k] = glm::dot(offset_of(rows[k]), offset_of(rows[k]));
    std::vector<std::uint32_t> nearest = indices_of_lowest(radii2, rows.size() * 3 / 4);
    glm::dvec4 moment(0);
    for (std::uint32_t& k : nearest) {
      k = rows[k];
      moment += particles.mass[k] * glm::dvec4(offset_of(k), 1);
    }
    centre += Vec3(moment) / moment.w;
    rows = std::move(nearest);
  }
  return box > 0 ? box * glm::fract(centre / box) : centre;
}

/// The mass about one halo's centre.
struct HaloSurroundings {
  const Scene& scene;
  const Particles& particles;
  const PointTree& tree;
  std::span<const std::int32_t> halo_of;
  std::int32_t halo;
  std::vector<const RigidHalo*> rigid_halos;

  [[nodiscard]] double rigid_mass_within(double r) const {
    double mass = 0;
    for (const RigidHalo* rigid : rigid_halos)
      mass += rigid->at(r).x * std::pow(r, scene.power) / scene.gravity();
    return mass;
  }

  [[nodiscard]] double mass_within(std::span<const PointTree::Neighbour> found, double r) const {
    double mass = rigid_mass_within(r);
    for (const auto& [distance2, row] : found) mass += distance2 < square(r) ? particles.mass[row] : 0;
    return mass;
  }

  /// In open space, two galaxies often lie within each other's R200, and each would get the mass of both.
  void gather(const Vec3& centre, double radius, std::vector<PointTree::Neighbour>& found) const {
    tree.find_within(centre, radius, found);
    std::erase_if(found, [&](const PointTree::Neighbour& particle) {
      return scene.periodic == 0 && halo_of[particle.index] >= 0 && halo_of[particle.index] != halo;
    });
  }

  /// Each round takes the radius that the last round's mass would fill at that density. This moves steadily
  /// to the nearest solution, and needs no sorting.
  void fit(VirialSphere& sphere, double first_mass, double density) const {
    constexpr int kMostRounds = 200;
    const auto radius_of = [&](double mass) { return std::cbrt(3 * mass / (4 * kPi * density)); };
    std::vector<PointTree::Neighbour> found;
    double gathered = 0;
    sphere.mass = first_mass;
    for (int round = 0; round < kMostRounds; ++round) {
      const double radius = radius_of(sphere.mass);
      if (radius > gathered) gather(sphere.centre, gathered = 1.2 * radius, found);
      const double mass = mass_within(found, radius);
      if (std::abs(mass - std::exchange(sphere.mass, mass)) <= 1e-9 * mass) break;
    }
    sphere.radius = radius_of(sphere.mass);
    std::erase_if(found, [&](const auto& particle) { return particle.distance2 >= square(sphere.radius); });
    sphere.concentration = concentration_of(std::move(found), sphere.radius);
  }

  /// Of the dark matter, or without any, of everything.
  [[nodiscard]] double concentration_of(std::vector<PointTree::Neighbour> inside, double r200) const {
    const auto is_dark = [&](const auto& particle) {
      return particles.component[particle.index] == Component::halo;
    };
    if (!rigid_halos.empty() || std::ranges::any_of(inside, is_dark))
      std::erase_if(inside, std::not_fn(is_dark));
    double radius = r200;
    if (scene.periodic == 0) {
      const double half = mass_within(inside, r200) / 2;
      radius =
          geometric_bisection(1e-6 * r200, r200, [&](double r) { return mass_within(inside, r) < half; });
    }
    double moment = radius * rigid_mass_within(radius) -
                    integral(0, radius, 64, [&](double r) { return rigid_mass_within(r); });
    for (const auto& [distance2, row] : inside)
      moment += distance2 < square(radius) ? particles.mass[row] * std::sqrt(distance2) : 0;
    return nfw_concentration(moment / mass_within(inside, radius) / radius) * r200 / radius;
  }
};

}  // namespace

double critical_density(const Scene& scene, const Snapshot& snapshot) {
  if (scene.cosmology.expands()) {
    const double a = snapshot.scale_factor > 0 ? snapshot.scale_factor : 1;
    return a * a * a * critical_density_at(scene, a);
  }
  if (scene.periodic > 0) return totals_of(snapshot.particles).mass / std::pow(scene.periodic, 3);
  if (scene.has_virial_radii()) return critical_density_at(scene, 1);
  if (!snapshot.stated_units || !(scene.gravity() > 0) || scene.power != 2) return NAN;
  constexpr double kSecondsInKpcOverKms = io::kKiloparsecInCm / 1e5;
  const double time_unit = snapshot.stated_units->length / snapshot.stated_units->velocity;
  return critical_density_at(scene, 1) * square(time_unit / kSecondsInKpcOverKms);
}

std::vector<VirialSphere> virial_spheres(const Scene& scene, const Snapshot& snapshot,
                                         const HaloCatalogue& catalogue, double critical) {
  const Particles& particles = snapshot.particles;
  const std::vector<FoundHalo>& halos = catalogue.halos;
  std::vector<std::vector<std::uint32_t>> members(halos.size());
  for (std::uint32_t row = 0; row < particles.size(); ++row) {
    if (catalogue.halo_of[row] >= 0) members[catalogue.halo_of[row]].push_back(row);
  }
  std::vector<VirialSphere> spheres(halos.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t h = 0; h < halos.size(); ++h)
    spheres[h].centre = densest_point(particles, std::move(members[h]), halos[h].position, scene.periodic);
  if (halos.empty() || !(critical > 0)) return spheres;

  // A rigid halo counts, as if it were concentric, for the nearest halo whose particles surround it.
  std::vector<std::vector<const RigidHalo*>> rigid_halos(halos.size());
  for (const RigidHalo& rigid : snapshot.halos) {
    const auto distance_to = [&](const VirialSphere& sphere) {
      return glm::length(nearest_image(sphere.centre - rigid.position, scene.periodic));
    };
    const std::size_t h = std::ranges::min_element(spheres, {}, distance_to) - spheres.begin();
    if (distance_to(spheres[h]) <= halos[h].radius) rigid_halos[h].push_back(&rigid);
  }
  const PointTree tree(particles.position, scene.periodic);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t h = 0; h < halos.size(); ++h) {
    const HaloSurroundings around{
        scene, particles, tree, catalogue.halo_of, static_cast<std::int32_t>(h), rigid_halos[h]};
    around.fit(spheres[h], halos[h].mass, kVirialOverdensity * critical);
  }
  return spheres;
}

}  // namespace sombrero
