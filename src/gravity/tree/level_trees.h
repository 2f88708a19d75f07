#pragma once

#include "gravity/tree/far_images.h"
#include "gravity/tree/moving_trees.h"
#include "gravity/tree/tree_builder.h"

namespace sombrero::cpu {

/// The inactive particles as sources. Each level has its own moving trees, which last until its step ends.
/// Building them therefore costs in proportion to the steps that are taken.
class LevelTrees {
 public:
  /// `far_images` is null in open space.
  LevelTrees(TreeBuilder& builder, const FarImages* far_images)
      : builder_(builder), far_images_(far_images) {}

  /// Leaves exactly the inactive particles in the forest. Returns false if distances would overflow a float.
  bool update(const Paths& paths, std::span<Record> scratch);
  /// Empties the forest. It must be called between intervals.
  void clear();

  /// Adds the inactive particles' moments at the present time, in a periodic box.
  void add_moments(const Paths& paths, FarImages::Moments& moments) const;

  [[nodiscard]] MovingTrees& moving() { return moving_; }

 private:
  static constexpr std::size_t kInvalid = SIZE_MAX;

  struct Level {
    int number;
    double end;
    std::size_t members;   // less those that have been woken since, or kInvalid
    std::size_t end_tree;  // in the forest
    float start;           // when the trees were built
    /// In a periodic box, those at the start and at the end. In between they are interpolated.
    std::vector<FarImages::Moments> moments = {};
  };

  template <class IsValid>
  void keep_while(const Paths& paths, IsValid&& is_valid);
  void remove(const Paths& paths, std::uint32_t slot);
  bool add(const Paths& paths, const Paths::Level& level, std::span<Record> scratch);

  /// Adds or subtracts some of a level's bodies, which must be where they were at its start. Returns the
  /// longest distance that one moves.
  float change_moments(const Paths& paths, IndexRange bodies, double sign, std::span<Record> scratch,
                       Level& level) const;

  TreeBuilder& builder_;
  const FarImages* far_images_;
  Forest& forest_ = builder_.forest;
  MovingTrees moving_{forest_, far_images_ != nullptr};
  std::vector<Level> levels_;
  std::vector<std::uint32_t> body_of_slot_;  // may be out of date, which the body's origin shows
  std::size_t woken_seen_ = 0;
};

}  // namespace sombrero::cpu
