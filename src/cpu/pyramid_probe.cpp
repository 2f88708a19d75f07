#include "sombrero/cpu/pyramid_probe.h"

#include "sombrero/cpu/brick_images.h"

namespace sombrero::cpu {
namespace {

/// Walks down only the bricks that hold points.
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
    const Brick& brick = images_.tree().bricks()[index];
    const pyramid::Level& weights = images_.plan().levels[level];
    std::vector<FieldTile> tiles(2);  // zeroed, and off the stack, since this recurses
    float* const for_children = tiles[0].data();
    float* const for_readers = tiles[1].data();
    if (level == wanted_level_) {
      images_.blur(brick, level, for_readers, std::array{FieldRequest{weights.narrow, for_readers}});
      read(items, level, for_readers, 0);
      for (const KeyedIndex& item : items) samples_[item.index].level_potential = read_[item.index].w;
    }
    images_.inherit(brick, parent_field, for_readers);
    images_.blur(brick, level, for_readers,
                 std::array{FieldRequest{weights.narrow, for_children},
                            FieldRequest{weights.last_narrow, for_readers}});

    std::array<std::vector<KeyedIndex>, 8> deeper;
    std::vector<KeyedIndex> readers;
    for (const KeyedIndex& item : items) {
      const glm::ivec3 half = 2 * cell_of(item, level) / cells_;
      const int octant = half.x + 2 * half.y + 4 * half.z;
      const bool descends = ((brick.refined_octants >> octant) & 1) != 0 && brick.child[octant] != kNoBrick;
      (descends ? deeper[octant] : readers).push_back(item);
    }
    read(readers, level, for_readers, images_.plan().potential_offset);
    const float per_volume = std::pow(weights.inverse_cell, static_cast<float>(dimensions_));
    for (const KeyedIndex& item : readers) {
      FieldSample& sample = samples_[item.index];
      sample = {per_volume * mass_in(brick, cell_of(item, level)), sample.level_potential, read_[item.index],
                level, index};
    }
    for (int octant = 0; octant < 8; ++octant) {
      if (!deeper[octant].empty()) visit(brick.child[octant], level + 1, for_children, deeper[octant]);
    }
  }

  void read(std::span<const KeyedIndex> items, int level, const float* field, float offset) {
    read_field(dimensions_, {points_.data(), items, items.data() + items.size(), inverse_root_side_, level},
               field, 0, offset, read_.data());
  }

  /// Within its brick, rounded as read_field() does.
  [[nodiscard]] glm::ivec3 cell_of(const KeyedIndex& item, int level) const {
    const glm::vec3 in_root = glm::vec3(points_[item.index]) * inverse_root_side_;
    const glm::vec3 part = level == 0 ? in_root + 0.5F : glm::fract(in_root * static_cast<float>(1 << level));
    const glm::ivec3 cell = glm::clamp(glm::ivec3(part * static_cast<float>(cells_)), 0, cells_ - 1);
    return {cell.x, cell.y, dimensions_ == 3 ? cell.z : 0};
  }

  /// Tiles overlap by one node, so a cell at an edge also has mass in the neighbours' tiles.
  [[nodiscard]] float mass_in(const Brick& brick, const glm::ivec3& cell) const {
    const int side = cells_ + 2;
    const int reach_in_z = dimensions_ == 3 ? 1 : 0;
    float mass = 0;
    for (int slot = 0; slot < integer_power(3, dimensions_); ++slot) {
      const glm::ivec3 shift(slot % 3 - 1, slot / 3 % 3 - 1, slot / 9 - reach_in_z);
      const glm::ivec3 node = cell + glm::ivec3(1, 1, reach_in_z) - cells_ * shift;
      const int neighbour = brick.neighbour[slot];
      if (neighbour != kNoBrick && node == glm::clamp(node, 0, side - 1))
        mass += images_.mass_of(neighbour)[(node.z * side + node.y) * side + node.x];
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
  BrickImages images(setup);
  images.deposit(bodies, progress);
  return Probe(images, points, level).run();
}

}  // namespace sombrero::cpu
