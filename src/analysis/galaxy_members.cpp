#include "analysis/galaxy_members.h"

#include <glm/trigonometric.hpp>

#include "analysis/separate_systems.h"

namespace sombrero {
namespace {

/// A point among these particles. In a box it is their circular mean, which does not depend on where its
/// faces are.
Vec3 anchor_of(const VectorView& positions, std::span<const std::uint32_t> rows, double box) {
  if (box == 0) return Vec3(0);
  const auto [sines, cosines] = cpu::ordered_sums<2>(rows.size(), [&](auto& sums, std::size_t k) {
    const Vec3 phases = 2 * kPi / box * positions[rows[k]];
    sums[0] += glm::dvec4(glm::sin(phases), 0);
    sums[1] += glm::dvec4(glm::cos(phases), 0);
  });
  return box / (2 * kPi) * glm::atan(Vec3(sines), Vec3(cosines));
}

}  // namespace

GalaxyStructure::Members::Members(const Scene& its_scene, ParticleView its_particles, std::size_t its_number)
    : scene(its_scene), particles(std::move(its_particles)), number(its_number) {
  find_rows();
  star_cluster = StarSystems::of_cluster(scene, particles, all.rows);
  star_cluster ? adopt_cluster(*star_cluster) : find_centre();
  find_radii(all.rows);
  visible_radius = std::sqrt(median(disc, disc.radii2));
  find_spin_axis();
}

void GalaxyStructure::Members::find_rows() {
  const Particles& columns = particles.columns;
  // Without labels, the galaxies are the separate systems among all the particles.
  const std::size_t label = lacks_galaxy_labels(scene, columns) ? 0 : number;
  std::vector<std::uint32_t> rows =
      cpu::indices_where(columns.size(), [&](std::size_t i) { return columns.galaxy[i] == label; });
  // A galaxy that the scene built is one galaxy, however far its tails reach.
  if (number >= scene.galaxies.size()) {
    // The log's columns must not depend on the choice of system.
    for (const std::uint32_t row : rows) components.try_emplace(columns.component[row]);
    std::vector<std::vector<std::uint32_t>> systems = separate_systems(scene, particles, std::move(rows));
    // Once two galaxies have merged, both numbers mean the remnant.
    rows = std::move(systems[number - label < systems.size() ? number - label : 0]);
  }
  rows_.resize(rows.size());
  radii2_.resize(rows.size());
  const std::vector<std::size_t> starts = cpu::sort_into_bins(
      rows.size(), kComponentNames.size(),
      [&](std::size_t k) { return static_cast<std::size_t>(columns.component[rows[k]]); },
      [&](std::size_t k, std::size_t position) { rows_[position] = rows[k]; });
  disc = all = {rows_, radii2_};
  for (std::size_t kind = 0; kind < kComponentNames.size(); ++kind) {
    const std::size_t first = starts[kind], count = starts[kind + 1] - first;
    if (count > 0)
      components[static_cast<Component>(kind)] = {all.rows.subspan(first, count),
                                                  all.radii2.subspan(first, count)};
  }
  for (const Component kind : {Component::tracer, Component::disc}) {
    if (components.contains(kind) && components.at(kind).size() > 0) disc = components.at(kind);
  }
}

// The position and velocity of the centre of mass of ever smaller spheres.
void GalaxyStructure::Members::find_centre() {
  const std::size_t fewest = std::max<std::size_t>(all.size() / 16, 100);
  std::span<const std::uint32_t> inside = all.rows;
  const auto mean_of = [&](const VectorView& vectors, const Vec3& from, double period) {
    const auto [sum] = cpu::sum_blocks<1>(inside.data(), inside.size(), [&](auto& sums, cpu::BlockRows rows) {
      sums[0] += cpu::VectorBlock(vectors, rows, from, period).sum(weights(rows));
    });
    return sum.w > 0 ? Vec3(sum) / sum.w : Vec3(0);
  };
  centre = anchor_of(particles.position, inside, scene.periodic);
  bool has_velocity = false;
  for (std::vector<std::uint32_t> nearest;; inside = nearest) {
    centre += mean_of(particles.position, centre, scene.periodic);
    // A black hole's jitter, or the noise of a few stars, would swamp the velocity of the very centre.
    if (!has_velocity && inside.size() / 2 <= 2 * fewest) {
      velocity = mean_of(particles.velocity, Vec3(0), 0);
      has_velocity = true;
    }
    if (inside.size() <= fewest) break;
    std::vector<std::uint32_t> chosen = indices_of_lowest(find_radii(inside), inside.size() / 2);
    for (std::uint32_t& k : chosen) k = inside[k];
    nearest = std::move(chosen);
  }
  if (scene.periodic > 0) centre = scene.periodic * glm::fract(centre / scene.periodic);
}

// The stars of a hard binary move far faster than the cluster's escape speed, and would seem hot and unbound.
void GalaxyStructure::Members::adopt_cluster(const StarSystems& cluster) {
  centre = cluster.core.centre;
  velocity = cluster.core_velocity;
  if (cluster.pairs.empty()) return;
  system_velocities_.resize(particles.size());
  particles.velocity.copy_to(system_velocities_);
  for (std::size_t k = 0; k < cluster.rows.size(); ++k)
    system_velocities_[cluster.rows[k]] = cluster.system_velocities[k];
  particles.velocity = VectorView::of<Vec3>({}, system_velocities_);
}

// The squared distances of these particles from the centre.
std::span<double> GalaxyStructure::Members::find_radii(std::span<const std::uint32_t> list) {
  const std::span<double> radii2 = std::span(radii2_).first(list.size());
  cpu::map_blocks(list.data(), radii2, [&](cpu::BlockRows rows) { return offsets(rows).squared_lengths(); });
  return radii2;
}

void GalaxyStructure::Members::find_spin_axis() {
  const double reach2 = square(2 * visible_radius);
  const auto [drift, moment, turning] =
      cpu::sum_blocks<3>(disc.rows.data(), disc.size(), [&](auto& sums, cpu::BlockRows rows) {
        cpu::Numbers masses = weights(rows);
#pragma omp simd
        for (std::size_t k = 0; k < rows.size; ++k)
          masses[k] = disc.radii2[rows.first + k] <= reach2 ? masses[k] : 0;
        const cpu::VectorBlock positions = offsets(rows), velocities(particles.velocity, rows);
        sums[0] += velocities.sum(masses);
        sums[1] += positions.sum(masses);
        sums[2] += positions.sum_products(velocities, masses);
      });
  if (drift.w == 0) return;
  const Vec3 spin = (Vec3(turning) - glm::cross(Vec3(moment), Vec3(drift) / drift.w)) / drift.w;
  if (glm::length(spin) == 0) return;
  axes[2] = glm::normalize(spin);
  axes[0] = glm::normalize(glm::cross(std::abs(axes[2].y) < 0.9 ? Vec3(0, 1, 0) : Vec3(1, 0, 0), axes[2]));
  axes[1] = glm::cross(axes[2], axes[0]);
}

std::vector<AnalyticField> GalaxyStructure::Members::hosts_within(double radius) const {
  std::vector<AnalyticField> hosts = analytic_fields(scene, particles.halos, particles.time);
  std::erase_if(hosts, [&](const AnalyticField& host) {
    return glm::distance(host.shape().position, centre) > radius;
  });
  return hosts;
}

}  // namespace sombrero
