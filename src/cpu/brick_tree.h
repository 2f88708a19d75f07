#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sombrero/core/big_vector.h"
#include "sombrero/core/pyramid.h"
#include "sombrero/cpu/morton.h"

namespace sombrero::cpu {

inline constexpr int kNoBrick = -1;

/// Octant bits are x, y, z from the lowest; a neighbour's slot is (dx + 1) + 3 (dy + 1) + 9 (dz + 1).
struct Brick {
  std::array<std::uint32_t, 9> bounds;  // octant o holds sorted particles bounds[o] to bounds[o + 1]
  std::array<std::int32_t, 8> child;
  std::array<std::int32_t, 27> neighbour;
  std::int32_t parent;
  std::uint32_t pull;  // for its children, as pyramid::is_grainy() takes it
  std::uint8_t octant;
  std::uint8_t heavy_octants;    // these four hold one bit an octant
  std::uint8_t crowded_octants;  // enough mass nearby to be refined
  std::uint8_t refined_octants;
  std::uint8_t kept_octants;  // refined, or touching one that is
  bool refined;

  [[nodiscard]] std::uint32_t count(int o) const { return bounds[o + 1] - bounds[o]; }
};

/// The sparse bricks of the blur pyramid, level by level, over particles sorted so that each brick's are
/// consecutive. core/pyramid.h has the rules.
class BrickTree {
 public:
  explicit BrickTree(const ForceSetup& setup);

  /// Returns the largest coordinate. Call it before build().
  float survey(std::span<const Record> bodies);
  void build(std::span<const Record> bodies, const pyramid::Plan& plan);

  [[nodiscard]] std::span<const Brick> bricks() const { return bricks_; }
  [[nodiscard]] int level_count() const { return static_cast<int>(level_starts_.size()) - 1; }
  [[nodiscard]] IndexRange level(int index) const { return {level_starts_[index], level_starts_[index + 1]}; }
  /// The particles inside the root, and after them any that are outside.
  [[nodiscard]] std::span<const KeyedIndex> order() const { return order_; }
  [[nodiscard]] std::size_t inside_count() const { return inside_count_; }

 private:
  void sort_below(std::span<const Record> bodies, const pyramid::Plan& plan, int level);
  void split_into_octants(Brick& brick, int shift) const;
  void find_crowded_octants(Brick& brick) const;
  void find_kept_octants(Brick& brick) const;
  void choose_refined_octants(IndexRange parents, bool& in_base);
  bool add_children(IndexRange parents);
  void link_neighbours(Brick& brick) const;

  int dimensions_;
  int octants_;
  int slots_;
  bool periodic_;
  pyramid::Refinement rules_;
  std::optional<MortonWindow> root_window_;  // of the last build
  float reach_ = 0;
  bool any_heavy_ = false;
  std::size_t inside_count_ = 0;
  BigVector<KeyedIndex> order_;
  BigVector<KeyedIndex> scratch_;
  std::vector<std::uint32_t> heavy_places_;  // in order_, ascending
  std::vector<bool> is_heavy_;
  std::vector<Brick> bricks_;
  std::vector<std::size_t> level_starts_;
};

}  // namespace sombrero::cpu
