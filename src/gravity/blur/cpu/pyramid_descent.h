#pragma once

#include "gravity/blur/cpu/brick_images.h"

namespace sombrero::cpu {

/// The downward pass: prolongs the field from each level to the next, and chooses each octant's treatment.
class PyramidDescent {
 public:
  explicit PyramidDescent(BrickImages& images) : images_(images) {}

  /// Records the treatments in the bricks. Unless `forces` is empty, the field is interpolated once for each
  /// particle, in its finest refined brick.
  void run(std::span<const Record> bodies, std::span<Record> forces, Progress& progress);

  /// The level at which the last run omitted significant close pairs, or -1. If there are several, this is
  /// the coarsest when close pairs are enabled, and otherwise the finest.
  [[nodiscard]] int unresolved_level() const { return unresolved_level_; }

 private:
  enum class Treatment { refined, full_pairs, short_pairs, smooth, lone_point, unresolved };

  /// Masks of the octants whose particles read a brick's field.
  struct Readers {
    std::array<std::uint8_t, 3> by_kind{};  // indexed by pyramid::Pairs
    std::uint8_t lone_points = 0;           // these also count as kFull
    bool resolved = true;                   // false if any octant was left unresolved
  };

  /// Finds the level's refined bricks, groups them into blocks, and makes room for their fields.
  void prepare_level(int level);
  /// Returns false if any octant was left unresolved.
  bool solve_brick(std::span<Record> forces, int level, std::size_t index, const BlurredBrick& blurred);
  /// Records the treatment of each octant.
  Readers choose_treatments(Brick& brick, int level, const BlurredBrick& blurred, const float* field) const;
  /// `image` is the least soft one nearby, and `weakest` the smallest acceleration in the octant so far.
  [[nodiscard]] Treatment choose_treatment(const Brick& brick, int level, int octant,
                                           const pyramid::Image& image, const Excess& excess,
                                           float weakest) const;
  /// Whether the octant's particles coincide, with no other particles nearby, and any pairs among them have
  /// the smallest softening.
  [[nodiscard]] bool is_lone_point(const Brick& brick, int octant) const;
  void add_coincident_potential(std::span<Record> forces, int level, IndexRange particle_range) const;

  BrickImages& images_;
  // Of this level and the previous, for bricks that may have children.
  std::array<BigVector<float>, 2> fields_;
  std::vector<std::size_t> field_offsets_;
  std::vector<BrickBlock> blocks_;
  int unresolved_level_ = -1;
};

}  // namespace sombrero::cpu
