#pragma once

#include "sombrero/engine/structure.h"
#include "spatial/point_tree.h"

namespace sombrero {

/// Of the points of a tree, which have these masses. All is NaN with fewer than seven points.
ClusterCore find_core(const PointTree& tree, std::span<const double> masses, int axes);

}  // namespace sombrero
