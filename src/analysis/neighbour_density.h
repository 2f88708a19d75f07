#pragma once

#include "spatial/point_tree.h"

namespace sombrero {

/// The density at a point of a tree: the mass of its nearest neighbours, over the volume that reaches the
/// next.
struct NeighbourDensity {
  const PointTree& tree;
  std::span<const double> masses;
  std::size_t neighbours;
  int axes;
  double least_radius = 0;  // for particles at one position

  /// `nearest` is scratch memory.
  [[nodiscard]] double at(const Vec3& position, std::vector<PointTree::Neighbour>& nearest) const;
};

}  // namespace sombrero
