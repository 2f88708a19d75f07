#include "gravity/blur/cpu/pyramid_probe.h"

#include <memory>

#include "gravity/blur/cpu/pyramid_descent.h"

namespace sombrero::cpu {
namespace {

/// Descends only into the bricks that contain points.
class Probe {
 public:
  Probe(const BrickImages& images, std::span<const Record> points, int wanted_level)
      : images_(images),
        points_(points),
        wanted_level_(wanted_level),
        samples_(points.size()),
        read_(points.size()) {}

  std::vector<FieldSample> run() && {
    std::vector<KeyedIndex> inside;
    for (std::uint32_t i = 0; i < points_.size(); ++i) {
      if (images_.setup().periodic ||
          largest_coordinate(points_[i]) < pyramid::kInsideRoot * images_.plan().root_side) {
        inside.push_back({0, i});
      } else {
        samples_[i].field = images_.field_outside(points_[i]);
      }
    }
    visit(0, 0, nullptr, inside);
    return std::move(samples_);
  }

 private:
  void visit(int index, int level, const float* parent_field, const std::vector<KeyedIndex>& items) {
    const Brick& brick = images_.brick_pyramid().bricks()[index];
    const pyramid::Level& weights = images_.plan().levels[level];
    std::vector<FieldTile> tiles(2);  // zeroed, and on the heap, since this function recurses
    float* const for_children = tiles[0].data();
    float* const for_readers = tiles[1].data();
    const auto block = std::make_unique<BlurredBlock>();
    images_.blur({index, kNoBrick, kNoBrick, kNoBrick}, level, *block);
    const BlurredBrick blurred{*block, 0, weights.inverse_cell};
    const BlurWeights own_level{weights.narrow, weights.wide, 0};
    if (level == wanted_level_) {
      add_blurs(dimensions_, blurred, own_level, kAllOctants, for_readers, for_readers);
      read(items, level, for_readers, 0);
      for (const KeyedIndex& item : items) samples_[item.index].level_potential = read_[item.index].w;
    }
    images_.inherit(brick, level, 0, parent_field, for_readers);
    add_blurs(dimensions_, blurred, own_level, kAllOctants, for_readers, for_children);
    add_blurs(dimensions_, blurred, {weights.extra_weight[pyramid::kNone], 0, weights.sharp}, kAllOctants,
              for_children, for_readers);

    std::array<std::vector<KeyedIndex>, 8> deeper;
    std::vector<KeyedIndex> readers;
    for (const KeyedIndex& item : items) {
      const glm::ivec3 half = glm::min(2 * glm::ivec3(to_cells(item, level)) / cells_, 1);
      const int octant = half.x + 2 * half.y + 4 * half.z;
      const bool descends = has_octant(brick.refined_octants, octant) && brick.child[octant] != kNoBrick;
      (descends ? deeper[octant] : readers).push_back(item);
    }
    read(readers, level, for_readers, images_.plan().potential_offset);
    const float per_volume = std::pow(weights.inverse_cell, static_cast<float>(dimensions_));
    for (const KeyedIndex& item : readers) {
      FieldSample& sample = samples_[item.index];
      sample = {per_volume * mass_in(brick, level, to_cells(item, level) + 0.5F), sample.level_potential,
                read_[item.index], level, index};
    }
    for (int octant = 0; octant < 8; ++octant) {
      if (!deeper[octant].empty()) visit(brick.child[octant], level + 1, for_children, deeper[octant]);
    }
  }

  void read(std::span<const KeyedIndex> items, int level, const float* field, float offset) {
    SortedBodies sorted(items.size());
    std::ranges::copy(items, sorted.order.begin());
    sorted.gather(points_, {0, items.size()});
    read_field(dimensions_, images_.particles_in(sorted, {0, items.size()}, level), field, 0, offset,
               read_.data());
  }

  /// A point's position in cells within its brick, rounded as in read_field().
  [[nodiscard]] glm::vec3 to_cells(const KeyedIndex& item, int level) const {
    const glm::vec3 in_root = glm::vec3(points_[item.index]) * inverse_root_side_;
    const glm::vec3 part = level == 0 ? in_root + 0.5F : glm::fract(in_root * std::ldexp(1.0F, level));
    return glm::vec3(part.x, part.y, dimensions_ == 3 ? part.z : 0) * static_cast<float>(cells_);
  }

  /// Tiles overlap, so a node near an edge also has mass in the neighbours' tiles.
  [[nodiscard]] float mass_in(const Brick& brick, int level, const glm::ivec3& corner) const {
    const int side = pyramid::tile_side(dimensions_);
    const int margin_z = dimensions_ == 3 ? 1 : 0;
    float mass = 0;
    for (int slot = 0; slot < integer_power(3, dimensions_); ++slot) {
      const glm::ivec3 shift(slot % 3 - 1, slot / 3 % 3 - 1, slot / 9 - margin_z);
      const glm::ivec3 node = corner + glm::ivec3(1, 1, margin_z) - cells_ * shift;
      const int neighbour = brick.neighbour[slot];
      if (neighbour != kNoBrick && node == glm::clamp(node, 0, side - 1))
        mass += images_.mass_of(level, images_.brick_pyramid().bricks()[neighbour],
                                0)[(node.z * side + node.y) * side + node.x];
    }
    return mass;
  }

  const BrickImages& images_;
  std::span<const Record> points_;
  int wanted_level_;
  int dimensions_ = images_.setup().dimensions;
  int cells_ = pyramid::brick_cells(dimensions_);
  float inverse_root_side_ = static_cast<float>(1 / images_.plan().root_side);
  std::vector<FieldSample> samples_;
  std::vector<Record> read_;
};

}  // namespace

std::vector<FieldSample> probe_pyramid(const ForceSetup& setup, std::span<const Record> bodies,
                                       std::span<const Record> points, int level, Progress& progress) {
  ForceSetup one_softening = setup;
  one_softening.softenings = nullptr;
  BrickImages images(one_softening);
  images.deposit(bodies, progress);
  PyramidDescent(images).run(bodies, {}, progress);
  return Probe(images, points, level).run();
}

}  // namespace sombrero::cpu
