#pragma once

#include "sombrero/core/scene.h"

namespace sombrero {

/// The box's side if the particles lie in several of its images, and else 0: no offset then needs folding.
double period_to_fold(const Scene& scene, const std::vector<Vec3>& positions);

/// What a sample of some particles shows of their nearest neighbours among each other.
struct NeighbourSurvey {
  /// `rows` are the particles to look at.
  NeighbourSurvey(const Scene& scene, const Particles& particles, std::span<const std::size_t> rows);

  /// Quantiles of the distance to the nearest other position. They are 1 if all positions are the same.
  double inner_spacing = 1;  // the lower quartile
  double median_spacing = 1;
  /// Whether several have a bound companion, far nearer than chance would put one.
  bool has_binaries = false;
};

}  // namespace sombrero
