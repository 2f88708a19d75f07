#pragma once

#include "sombrero/core/scene.h"

namespace sombrero {

/// The box's side if the particles lie in several periodic images. Otherwise 0, since no offset needs
/// wrapping.
double wrapping_period(const Scene& scene, const std::vector<Vec3>& positions);

/// Nearest-neighbour statistics within a set of particles, estimated from a sample.
struct NeighbourSurvey {
  /// `rows` are the particles to look at.
  NeighbourSurvey(const Scene& scene, const Particles& particles, std::span<const std::size_t> rows);

  /// Quantiles of the distance to the nearest other position. They are 1 if all positions are the same.
  double inner_spacing = 1;  // the lower quartile
  double median_spacing = 1;
  /// Whether several particles have a bound companion that is far nearer than chance would put one.
  bool has_binaries = false;
};

}  // namespace sombrero
