// M200 and R200 by spherical overdensity. The concentration c comes from the dark matter's mean radius within
// R200, which is less biased than a fit where there are few particles (Wang, Mo, Chen and Schaye 2024). For
// an NFW profile,
//   <r> / R200 = (c - 2 ln(1 + c) + c / (1 + c)) / (c (ln(1 + c) - c / (1 + c))).

#include "analysis/hubble_law.h"
#include "analysis/order_statistics.h"
#include "numerics/quadrature.h"
#include "sombrero/engine/cosmic_structure.h"
#include "spatial/point_tree.h"

namespace sombrero {
namespace {

constexpr double kVirialOverdensity = 200;

/// NaN outside the range that is searched, as for a halo with a flat core as large as itself.
double nfw_concentration(double mean_radius) {
  const auto mean_radius_at = [](double c) {
    return (c - 2 * std::log1p(c) + c / (1 + c)) / (c * (std::log1p(c) - c / (1 + c)));
  };
  double low = 0.01, high = 1e4;
  if (!(mean_radius < mean_radius_at(low) && mean_radius > mean_radius_at(high))) return NAN;
  while (high > (1 + 1e-9) * low) {
    const double middle = std::sqrt(low * high);
    (mean_radius_at(middle) > mean_radius ? low : high) = middle;
  }
  return low;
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
      double mass = rigid_mass_within(radius);
      for (const auto& [distance2, row] : found) mass += distance2 < square(radius) ? particles.mass[row] : 0;
      if (std::abs(mass - std::exchange(sphere.mass, mass)) <= 1e-9 * mass) break;
    }
    sphere.radius = radius_of(sphere.mass);
    std::erase_if(found, [&](const auto& particle) { return particle.distance2 >= square(sphere.radius); });
    sphere.concentration = nfw_concentration(mean_radius(found, sphere.radius) / sphere.radius);
  }

  /// Of the dark matter, or without any, of everything.
  [[nodiscard]] double mean_radius(std::span<const PointTree::Neighbour> inside, double radius) const {
    const double rigid = rigid_mass_within(radius);
    glm::dvec2 all(0), dark(rigid * radius, rigid);  // the sums of m r and m
    if (rigid > 0) dark.x -= integral(0, radius, 64, [&](double r) { return rigid_mass_within(r); });
    for (const auto& [distance2, row] : inside) {
      const glm::dvec2 term = particles.mass[row] * glm::dvec2(std::sqrt(distance2), 1);
      all += term;
      if (particles.component[row] == Component::halo) dark += term;
    }
    return dark.y > 0 ? dark.x / dark.y : all.x / all.y;
  }
};

}  // namespace

double critical_density(const Scene& scene, const Snapshot& snapshot) {
  if (scene.cosmology.expands()) {
    const double a = snapshot.scale_factor > 0 ? snapshot.scale_factor : 1;
    return a * a * a * critical_density_at(scene, a);
  }
  if (scene.periodic > 0) return totals_of(snapshot.particles).mass / std::pow(scene.periodic, 3);
  return scene.has_virial_radii() ? critical_density_at(scene, 1) : NAN;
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
