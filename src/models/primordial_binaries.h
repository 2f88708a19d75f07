#pragma once

// The binaries that a star cluster is born with.

#include "models/samplers.h"
#include "models/stellar_masses.h"

namespace sombrero::models {

/// Reorders the stars so that the first 2 `pairs` of them are binaries, with the heavier star of each first.
/// Every star keeps its mass, so the mass function is unchanged, and the ratios of the initial masses are as
/// nearly uniform as the remaining stars allow.
void pair_stars(std::vector<StellarMass>& stars, std::size_t pairs, Random random);

/// The distribution of a cluster's binary orbits.
class BinaryOrbits {
 public:
  /// `centres` are those of the cluster's binaries and single stars, with the binaries first. `widest` is the
  /// semi-major axis of a typical pair that is bound by 3 kT.
  BinaryOrbits(const Scene& scene, std::size_t galaxy, std::span<const Orbit> centres, double widest);

  /// The first star's position and velocity relative to the second's. It is empty if no orbit fits between
  /// the stars' radii and their neighbours. Safe to call from many threads.
  [[nodiscard]] std::optional<Orbit> draw(std::size_t pair, const StellarMass& first,
                                          const StellarMass& second) const;

 private:
  /// The semi-major axis and the eccentricity, for stars with this total mass times G.
  [[nodiscard]] std::pair<double, double> draw_shape(double gravitational_parameter, Random& random) const;
  [[nodiscard]] bool has_neighbour_within(std::size_t pair, double distance) const;

  const Scene& scene_;
  std::size_t galaxy_;
  std::span<const Orbit> centres_;
  double widest_;
  std::vector<std::pair<double, std::size_t>> by_x_;  // each centre's x and index, sorted
};

}  // namespace sombrero::models
