#pragma once

#include "analysis/order_statistics.h"
#include "analysis/star_systems.h"
#include "analysis/weights.h"
#include "engine/particle_view.h"
#include "scene/analytic_field.h"
#include "sombrero/engine/structure.h"

namespace sombrero {

/// A galaxy's particles, with what all of its measurements need: the centre, the axes and the radii.
struct GalaxyStructure::Members {
  /// Some particles' rows, and their squared distances from the centre.
  struct Group {
    std::span<const std::uint32_t> rows;
    std::span<const double> radii2;
    [[nodiscard]] std::size_t size() const { return rows.size(); }
  };

  Members(const Scene& its_scene, ParticleView its_particles, std::size_t its_number);
  Members(const Members&) = delete;
  Members& operator=(const Members&) = delete;

  /// From the centre to these particles, or in a box to their nearest images.
  [[nodiscard]] cpu::VectorBlock offsets(cpu::BlockRows rows) const {
    return {particles.position, rows, centre, scene.periodic};
  }
  /// The same, with z along the spin axis.
  [[nodiscard]] cpu::VectorBlock local(cpu::BlockRows rows) const {
    cpu::VectorBlock block = offsets(rows);
    block.project_onto(axes);
    return block;
  }
  [[nodiscard]] cpu::VectorBlock local_velocities(cpu::BlockRows rows) const {
    cpu::VectorBlock block(particles.velocity, rows, velocity);
    block.project_onto(axes);
    return block;
  }
  [[nodiscard]] cpu::Numbers weights(cpu::BlockRows rows) const {
    return cpu::load_numbers(particles.columns.mass, rows, kLeastWeight);
  }
  /// Of one value for each particle of the group.
  [[nodiscard]] double median(const Group& group, std::span<const double> values) const {
    return weighted_median(values, {particles.columns.mass, group.rows, kLeastWeight});
  }
  /// The scene's analytic potentials that are centred on this galaxy.
  [[nodiscard]] std::vector<AnalyticField> central_hosts() const { return hosts_within(visible_radius); }
  [[nodiscard]] std::vector<AnalyticField> hosts_within(double radius) const;
  /// As GalaxyStructure::bound_mass(), of the particles inside that radius and with those potentials.
  [[nodiscard]] double bound_mass_within(double radius, std::span<const AnalyticField> hosts) const;

  const Scene& scene;
  ParticleView particles;
  std::size_t number;
  Group all;
  Group disc;  // or the tracers, or else all
  std::map<Component, Group> components;
  Vec3 centre{0}, velocity{0};
  std::array<Vec3, 3> axes = {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)};
  double visible_radius = 0;
  std::optional<StarSystems> star_cluster;  // if it is a cluster of real stars

 private:
  void find_rows();
  void find_centre();
  void adopt_cluster(const StarSystems& cluster);
  std::span<double> find_radii(std::span<const std::uint32_t> list);
  void find_spin_axis();

  std::vector<std::uint32_t> rows_;  // in order of component, so that each group is a part of these
  BigVector<double> radii2_;
  std::vector<Vec3> system_velocities_;  // which replace the particles' own in a cluster with binaries
};

}  // namespace sombrero
