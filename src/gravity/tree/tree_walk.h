#pragma once

#include <deque>

#include "gravity/tree/far_images.h"
#include "gravity/tree/tree_kernels.h"

namespace sombrero::cpu {

/// A task of the tree walk: a target cell, with everything that it inherits from its ancestors.
struct WalkTask {
  std::uint32_t cell = 0;
  Expansion field;              // of the sources already accepted, about the parent
  std::vector<Source> sources;  // the rest of the mass outside the cell
};

/// Walks the target tree on one thread. Each cell adds the sources that it accepts to its local expansion,
/// opens those that are too large, and defers the rest to its children. The children are also sources for
/// each other.
class alignas(64) TreeWalk {
 public:
  /// `far_images` is null in open space.
  TreeWalk(const TreeLaw& law, float tolerance, const FarImages* far_images, std::span<Record> forces);

  /// Finds the forces on all the cell's particles.
  void finish(const WalkTask& task);
  /// Processes only the cell itself, and returns the tasks for its children. A group has none.
  std::vector<WalkTask> begin(const WalkTask& task);

 private:
  template <class OnChild>
  void enter(std::uint32_t index, const Expansion& outer, std::size_t depth, OnChild&& on_child);
  void descend(std::uint32_t index, const Expansion& outer, std::size_t depth);
  float allowed_error(const Target& target, const Cell& cell, const Expansion& field);

  TreeLaw law_;
  float tolerance_;
  const FarImages* far_images_;
  std::span<Record> forces_;

  SourceList sources_;  // of the cell about to be entered
  InteractionLists lists_;
  std::deque<SourceList> deferred_;  // one list for each depth
  PaddedList<Record> points_;
};

/// Converts theta to a tolerance: the error allowed from any one source, as a fraction of the target's
/// acceleration. It replaces the opening angle of Barnes and Hut (1986).
float tolerance_for(const ForceSetup& setup);

/// The task for the root. Its sources are the root of the source tree, if that is another tree, and periodic
/// images.
WalkTask root_task(const TreeLaw& law, int dimensions);

}  // namespace sombrero::cpu
