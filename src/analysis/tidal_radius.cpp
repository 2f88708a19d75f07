// A satellite of mass M has the Jacobi radius r = (G M / lambda)^(1/3), where lambda = Omega^2 - d^2 Phi /
// dR^2 on a circular orbit. That is the difference of the two largest eigenvalues of the tidal
// tensor T_ij = d a_i / d x_j, in a sphere and in the plane of a disc. So no centre of the host need be
// known, and the host may be any sum of potentials, rigid halos and other galaxies' particles.

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "analysis/cluster_core.h"
#include "analysis/galaxy_members.h"
#include "numerics/principal_axes.h"
#include "physics/hosts/hosts.h"

namespace sombrero {
namespace {

/// By central differences. The uniform field has no tide.
glm::dmat3 tide_of_hosts(const Scene& scene, const ParticleView& particles, std::size_t galaxy,
                         std::span<const AnalyticField> own_hosts, const Vec3& centre, double step) {
  std::vector<RigidHalo> halos = particles.halos;
  std::erase_if(halos, [&](const RigidHalo& halo) { return halo.galaxy == galaxy; });
  const Hosts hosts(scene, halos);
  glm::dmat3 tensor(0);
  for (int axis = 0; axis < scene.axes(); ++axis) {
    for (const double side : {-step, step}) {
      Vec3 probe = centre;
      probe[axis] += side;
      const Vec3 all = hosts.at(probe, particles.time);
      Vec3 outer = all;
      for (const AnalyticField& host : own_hosts) outer -= Vec3(host.at(probe, particles.time));
      if (glm::length(outer) > 1e-12 * glm::length(all)) tensor[axis] += outer / (2 * side);
    }
  }
  return (tensor + glm::transpose(tensor)) / 2.0;
}

/// The nearest particles would add mostly noise, so they are left out, unless they are much heavier than the
/// rest. A ball of nearly uniform density adds the same to every eigenvalue, so lambda does not change.
glm::dmat3 tide_of_particles(const Scene& scene, const ParticleView& particles,
                             std::span<const std::uint32_t> sources, const Vec3& centre) {
  constexpr std::size_t kLeftOut = 128, kFewestForEachLeftOut = 30;
  constexpr double kHeavy = 100;  // times the mean mass
  if (sources.empty()) return glm::dmat3(0);
  const std::span<const double> masses = particles.columns.mass;
  BigVector<double> radii2(sources.size());
  cpu::map_blocks(sources.data(), radii2, [&](cpu::BlockRows rows) {
    return cpu::VectorBlock(particles.position, rows, centre).squared_lengths();
  });
  const double near2 = value_at_rank(radii2, std::min(kLeftOut, sources.size() / kFewestForEachLeftOut));
  double heavy = 0;
  for (const std::uint32_t row : sources) heavy += kHeavy * masses[row] / static_cast<double>(sources.size());
  const auto columns = cpu::ordered_sums<3>(sources.size(), [&](auto& sums, std::size_t k) {
    const double r2 = radii2[k], mass = masses[sources[k]];
    if (r2 == 0 || (r2 < near2 && mass < heavy)) return;
    const Vec3 offset = particles.position[sources[k]] - centre;
    const double strength = mass / (r2 * std::sqrt(r2));
    for (int axis = 0; axis < 3; ++axis) {
      sums[axis] += glm::dvec4(3 * strength * offset[axis] / r2 * offset, 0);
      sums[axis][axis] -= strength;
    }
  });
  return scene.gravity() * glm::dmat3(Vec3(columns[0]), Vec3(columns[1]), Vec3(columns[2]));
}

/// The largest eigenvalue of a symmetric tensor less the next.
double eigenvalue_gap(const glm::dmat3& tensor, int axes) {
  if (axes == 2) return std::hypot(tensor[0][0] - tensor[1][1], 2 * tensor[0][1]);
  const Vec3 values = principal_axes_of(tensor).values;
  return values[2] - values[1];
}

}  // namespace

ClusterCore GalaxyStructure::core() const {
  const Members& galaxy = *members_;
  if (galaxy.star_cluster) return galaxy.star_cluster->core;
  std::vector<Vec3> offsets;
  std::vector<double> masses;
  for (const std::uint32_t row : galaxy.all.rows) {
    if (galaxy.particles.columns.mass[row] == 0) continue;
    offsets.push_back(nearest_image(galaxy.particles.position[row] - galaxy.centre, galaxy.scene.periodic));
    masses.push_back(galaxy.particles.columns.mass[row]);
  }
  ClusterCore found = find_core(PointTree(offsets), masses, galaxy.scene.axes());
  found.centre += galaxy.centre;
  return found;
}

TidalLimit GalaxyStructure::tidal_limit() const {
  constexpr int kMostRounds = 60;
  const Members& galaxy = *members_;
  const Scene& scene = galaxy.scene;
  const ParticleView& particles = galaxy.particles;
  if (const std::optional<std::string> reason = refusal_without_kepler_orbits(scene))
    throw InputError("{}", *reason);
  if (galaxy.all.size() == 0) return {0, 0};
  // The half-mass radius of a dissolving cluster is that of its tails, which may surround the host.
  const double inner = std::sqrt(value_at_rank(galaxy.all.radii2, galaxy.all.size() / 10));
  const std::vector<AnalyticField> own_hosts = galaxy.hosts_within(inner);

  std::vector<bool> is_member(particles.size());
  for (const std::uint32_t row : galaxy.all.rows) is_member[row] = true;
  const std::vector<std::uint32_t> others = cpu::indices_where(
      particles.size(), [&](std::size_t row) { return !is_member[row] && particles.columns.mass[row] > 0; });
  const double step = std::max({0.01 * inner, 1e-6 * glm::length(galaxy.centre), 1e-100});
  const double tide =
      eigenvalue_gap(tide_of_hosts(scene, particles, galaxy.number, own_hosts, galaxy.centre, step) +
                         tide_of_particles(scene, particles, others, galaxy.centre),
                     scene.axes());
  if (!(tide > 0)) return {HUGE_VAL, galaxy.bound_mass_within(HUGE_VAL, own_hosts)};

  // The mass and the radius depend on each other. From outside, they converge on the largest solution.
  TidalLimit limit{std::sqrt(std::ranges::max(galaxy.all.radii2)) + step, 0};
  for (int round = 0; round < kMostRounds && limit.radius > 0; ++round) {
    const double r = limit.radius;
    limit.mass = galaxy.bound_mass_within(r, own_hosts);
    double inward = 0;  // the acceleration from its own rigid halo and potentials
    for (const RigidHalo& halo : particles.halos) inward += halo.galaxy == galaxy.number ? halo.at(r).x : 0;
    for (const AnalyticField& host : own_hosts)
      inward -= host.at(galaxy.centre + Vec3(r, 0, 0), particles.time).x;
    limit.radius = std::cbrt((scene.gravity() * limit.mass + std::max(inward, 0.0) * r * r) / tide);
    if (std::abs(limit.radius - r) <= 1e-4 * r) break;
  }
  return limit;
}

}  // namespace sombrero
