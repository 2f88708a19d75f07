#pragma once

#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "gravity/blur/pyramid.h"
#include "spatial/morton.h"
#include "spatial/sorted_bodies.h"

namespace sombrero::cpu {

inline constexpr int kNoBrick = -1;

/// Octant bits are x, y, z from the lowest; a neighbour's slot is (dx + 1) + 3 (dy + 1) + 9 (dz + 1).
struct Brick {
  std::array<std::uint32_t, 9> bounds;  // octant o holds sorted particles bounds[o] to bounds[o + 1]
  std::array<std::uint32_t, 8> nearby;  // the number of particles in an octant and those that touch it
  std::array<std::int32_t, 8> child;
  std::array<std::int32_t, 27> neighbour;
  std::int32_t parent;
  std::uint32_t first_tile;  // its mass tiles, one for each image, are consecutive among its level's
  std::uint64_t images;      // a bit for each of the level's images that its particles have a share of
  std::uint8_t octant;
  // The masks below have one bit per octant.
  std::uint8_t refined_octants;  // initially all candidates; the descent removes the smooth ones
  std::uint8_t kept_octants;     // those with a child: the initial candidates, and octants that touch one
  std::array<std::uint8_t, 2> paired_octants;  // whose close pairs are summed, by pyramid::Pairs
  bool refined;

  [[nodiscard]] std::uint32_t count(int o) const { return bounds[o + 1] - bounds[o]; }
  [[nodiscard]] IndexRange particle_range(int o) const { return {bounds[o], bounds[o + 1]}; }
  [[nodiscard]] bool has_image(int image) const { return ((images >> image) & 1) != 0; }
  /// An image's position among the brick's tiles.
  [[nodiscard]] int rank_of(int image) const {
    return image == 0 ? 0 : std::popcount(images & ((std::uint64_t{1} << image) - 1));
  }
  [[nodiscard]] int image_count() const { return images == 1 ? 1 : std::popcount(images); }
};

constexpr bool has_octant(int octants, int octant) { return ((octants >> octant) & 1) != 0; }

/// The sparse bricks of the blur pyramid, level by level, over particles sorted so that each brick's are
/// consecutive. gravity/blur/pyramid.h has the rules.
class BrickPyramid {
 public:
  explicit BrickPyramid(const ForceSetup& setup);

  /// Restricts later refinement to the surroundings of these bodies. An empty list means all bodies.
  void set_active(std::span<const std::uint32_t> active);
  /// The number of an octant's particles that are active, which sets the cost of its close pairs.
  [[nodiscard]] float active_count(const Brick& brick, int octant) const;

  /// Returns the largest absolute coordinate. Call it before build().
  float survey(std::span<const Record> bodies);
  /// Builds the plan's eager levels.
  void build(std::span<const Record> bodies, const pyramid::Plan& plan);
  /// Adds a level below the refined octants of the last one. Returns false if there are none, or if the brick
  /// limit would be exceeded.
  bool grow(std::span<const Record> bodies, const pyramid::Plan& plan);

  [[nodiscard]] std::span<const Brick> bricks() const { return bricks_; }
  [[nodiscard]] std::span<Brick> bricks() { return bricks_; }
  [[nodiscard]] int level_count() const { return static_cast<int>(level_starts_.size()) - 1; }
  [[nodiscard]] IndexRange level(int index) const { return {level_starts_[index], level_starts_[index + 1]}; }
  /// Whether the level is coarser than the base grid, in which case all its octants are refined.
  [[nodiscard]] bool is_above_base(int index) const { return index < base_level_; }
  [[nodiscard]] const pyramid::Refinement& rules() const { return rules_; }
  /// The particles inside the root. Any outside it follow them, but only in `order`.
  [[nodiscard]] const SortedBodies& sorted() const { return sorted_; }
  [[nodiscard]] std::size_t inside_count() const { return inside_count_; }
  /// The particle ranges of an octant and its neighbours, by slot.
  [[nodiscard]] std::array<IndexRange, 27> ranges_around(const Brick& brick, int octant) const;

 private:
  void open_last_level(std::span<const Record> bodies, const pyramid::Plan& plan);
  void sort_below(std::span<const Record> bodies, const pyramid::Plan& plan, int level);
  void gather(std::span<const Record> bodies, IndexRange range);
  void split_into_octants(Brick& brick, int shift) const;
  void find_costly_octants(Brick& brick) const;
  void find_kept_octants(Brick& brick) const;
  void keep_base_level(int index);
  void link_neighbours(Brick& brick) const;

  int dimensions_;
  int octants_;
  int slots_;
  bool periodic_;
  bool refines_;
  pyramid::Refinement rules_;
  float heavy_mass_;  // of the lightest heavy body
  std::shared_ptr<const Softenings> softenings_;
  std::vector<float> softness_by_class_;     // empty if all are 0
  std::optional<MortonWindow> root_window_;  // of the last build
  float max_coordinate_ = 0;
  std::size_t inside_count_ = 0;
  int sorted_level_ = 0;  // the particles of each brick down to this level are consecutive
  int base_level_ = 0;
  SortedBodies sorted_;
  BigVector<KeyedIndex> scratch_;
  std::vector<std::uint8_t> is_active_;  // by body; empty if all are active
  std::vector<Brick> bricks_;
  std::vector<std::size_t> level_starts_;
};

}  // namespace sombrero::cpu
