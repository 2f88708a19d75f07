#pragma once

// Particles and their forces in the scene's units, converted as they are read. A measurement that uses these
// needs no copy of the particles, which would take longer than the measurement itself.

#include "particles/vector_view.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// One moment of a run. It refers to the Snapshot or the Checkpoint that it came from.
struct ParticleView {
  /// Its positions, velocities and gas fields may be missing.
  const Particles& columns;
  VectorView position, velocity;
  std::vector<RigidHalo> halos;
  double time;

  static ParticleView of(const Snapshot& snapshot) {
    const Particles& particles = snapshot.particles;
    return {particles, VectorView::of<Vec3>({}, particles.position),
            VectorView::of<Vec3>({}, particles.velocity), snapshot.halos, snapshot.time};
  }
  [[nodiscard]] std::size_t size() const { return columns.size(); }
};

/// Accelerations, and in w the potential of the particles.
struct ForceView {
  std::span<const Record> records;
  std::span<const glm::dvec4> precise;  // read in place of the records, unless it is empty
  glm::dvec4 units;
  /// See potential_shift(). It applies to the total mass, less a particle's own.
  double shift, total_mass;
  std::span<const double> own_masses;  // empty for massless points

  [[nodiscard]] VectorView accelerations() const {
    return VectorView::of(records, precise, Vec3(0), units.x);
  }
  [[nodiscard]] double potential(std::size_t i) const {
    const double own = units.w * (precise.empty() ? records[i].w : precise[i].w);
    return shift == 0 ? own : own + shift * (total_mass - (own_masses.empty() ? 0 : own_masses[i]));
  }
  glm::dvec4 operator[](std::size_t i) const {
    return {units.x * (precise.empty() ? Vec3(records[i]) : Vec3(precise[i])), potential(i)};
  }
  [[nodiscard]] std::size_t size() const { return precise.empty() ? records.size() : precise.size(); }
};

}  // namespace sombrero
