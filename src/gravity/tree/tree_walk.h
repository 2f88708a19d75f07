#pragma once

#include "gravity/tree/far_images.h"
#include "gravity/tree/moving_trees.h"
#include "gravity/tree/tree_kernels.h"
#include "sombrero/core/progress.h"

namespace sombrero::cpu {

struct WalkInput {
  const ForceSetup& setup;
  const Forest& forest;  // every tree is a source
  std::size_t first_target_tree = 0;
  const FarImages* far_images = nullptr;  // null in open space. The walk needs them only to set its accuracy
  MovingTrees* moving = nullptr;          // null if all cells are up to date
};

/// Writes the forces on the particles of the target trees, at their origins.
void walk_forest(const WalkInput& input, std::span<Record> forces, Progress& progress);

}  // namespace sombrero::cpu
