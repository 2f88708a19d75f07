#pragma once

// Real bodies, grouped into single stars, binaries and hierarchical multiples.

#include "analysis/orbital_elements.h"
#include "engine/particle_view.h"
#include "scene/particle_softening.h"
#include "sombrero/engine/structure.h"

namespace sombrero {

/// Why binaries and Kepler orbits mean nothing in this scene, if they do not.
std::optional<std::string> refusal_without_kepler_orbits(const Scene& scene);

/// Whether some particles of a fitted scene are single stars, planets or black holes that can meet.
bool has_real_bodies(const Scene& scene);
/// Whether this particle is one, and has mass.
class RealBodyTest {
 public:
  RealBodyTest(const Scene& scene, const Particles& particles);
  bool operator()(std::size_t row) const;

 private:
  const Particles& particles_;
  ParticleSoftenings softenings_;
  bool are_all_real_;
};

/// Two mutual nearest neighbours that are bound. Either may be a pair itself.
struct BoundPair {
  std::array<std::uint32_t, 2> rows;  // of the most massive star on each side; the more massive side is first
  std::array<double, 2> masses;
  int stars;
  Vec3 position;  // of its centre of mass
  OrbitalElements orbit;
  double binding_energy;  // G m1 m2 / 2a
};

struct StarSystems {
  /// Groups the bodies in these rows, which must have mass.
  StarSystems(const Scene& scene, const ParticleView& particles, std::vector<std::uint32_t> its_rows);

  /// Of the real bodies among these rows, if those hold most of the rows' mass and form a star cluster.
  static std::optional<StarSystems> of_cluster(const Scene& scene, const ParticleView& particles,
                                               std::span<const std::uint32_t> among);
  /// The same among all the particles.
  static std::optional<StarSystems> of_cluster(const Scene& scene, const ParticleView& particles);

  /// Whether there are enough systems to have a temperature, and none holds most of the mass.
  [[nodiscard]] bool is_cluster() const { return !std::isnan(temperature); }

  std::vector<std::uint32_t> rows;
  std::vector<Vec3> system_velocities;  // for each of those rows, that of its system's centre of mass
  std::vector<BoundPair> pairs;         // the most tightly bound first
  std::size_t multiples = 0;            // systems of three stars or more
  // Within the systems, and without softening.
  double inner_kinetic_energy = 0, inner_potential_energy = 0;

  // These count each system as one body.
  ClusterCore core;
  Vec3 core_velocity{0};     // of the innermost quarter
  double temperature = NAN;  // kT: in 3D, two thirds of the mean kinetic energy about the core's motion
};

}  // namespace sombrero
