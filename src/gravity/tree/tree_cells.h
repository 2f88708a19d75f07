#pragma once

// An octree (a quadtree in 2D) without pointers. Each cell's particles are consecutive in `bodies`, and its
// children are consecutive in `cells`. The shape depends on the positions alone, never on the thread count.

#include <array>
#include <span>
#include <vector>

#include "compute/cpu/radix_sort.h"
#include "numerics/force_setup.h"
#include "platform/big_vector.h"

namespace sombrero::cpu {

/// A cell with at most this many particles is a group, whose particles share interaction lists. Larger groups
/// need fewer tree walks but sum more pairs. The value is three times the widest SIMD vector;
/// `sombrero-benchmarks tree` times it.
inline constexpr std::uint32_t kGroupSize = 48;
/// A cell with at most this many particles is a leaf. So is a cell of any number of coincident particles.
inline constexpr std::uint32_t kLeafSize = 8;

/// A cell as a source of gravity. The kernels read it as four vectors of four floats.
struct alignas(64) Cell {
  Record centre;  // centre of mass in xyz, and mass in w

  float radius;  // no mass lies farther from the centre
  float trace;   // mass-weighted mean squared distance from the centre: the trace of Q
  std::uint32_t first_child;
  std::uint32_t children;

  glm::vec3 squares;  // Q, the second moments per unit mass about the centre: xx, yy and zz
  std::uint32_t begin;

  glm::vec3 products;  // the off-diagonal elements of Q: yz, zx and xy
  std::uint32_t count;
};

struct Box {
  glm::vec3 low;
  glm::vec3 high;

  [[nodiscard]] glm::vec3 centre() const { return 0.5F * (low + high); }
  /// The largest distance from a point to the box's faces, along each axis.
  [[nodiscard]] glm::vec3 extent_from(const glm::vec3& x) const { return glm::max(high - x, x - low); }
};

/// The result is NaN if any position is not finite.
Box bounding_box(std::span<const Record> bodies);

class Octree {
 public:
  /// Kernels may read this many records beyond the last particle.
  static constexpr std::size_t kPadding = 16;

  /// `scratch` is as long as `input`. Returns false, and builds nothing, if distances would overflow a float.
  bool build(std::span<const Record> input, int dimensions, std::span<Record> scratch);
  /// Keeps each body in its cell, and recomputes the moments and boxes from the new positions. Returns false
  /// if that is not possible, in which case the tree must be rebuilt.
  bool refit(std::span<const Record> input);

  BigVector<Record> bodies;
  BigVector<std::uint32_t> origins;  // each body's index in the input
  BigVector<Cell> cells;             // the root is first, and children follow their parents
  BigVector<Box> boxes;              // of each cell's particles, massless ones included

 private:
  struct Node {
    std::uint32_t begin = 0;
    std::uint32_t count = 0;
    std::uint32_t first_child = 0;
    std::uint32_t children = 0;
  };

  void sort_by_key(std::span<const Record> unsorted, std::uint32_t begin, const Box& box);
  bool sort_again(const Node& node);
  void split(std::vector<Node>& nodes, std::size_t parent);
  void add_parts(std::vector<Node>& nodes, const Node& part, int lowest_bit, std::uint32_t small) const;
  void make_cell(std::size_t index, const Node& node, std::uint32_t child_offset);
  void summarise(std::size_t index);

  int dimensions_ = 3;
  std::span<Record> scratch_;
  BigVector<KeyedIndex> keys_;
  BigVector<KeyedIndex> spare_keys_;
  std::vector<std::vector<Node>> subtrees_;
  /// The cells of each subtree, excluding its root. The cells before the first range are the top tree.
  std::vector<IndexRange> subtree_cells_;
};

/// Sets a cell's moments and box from its particles.
void summarise_leaf(std::span<const Record> bodies, Cell& cell, Box& box);
/// Sets a cell's moments and box from its children.
void summarise_parent(std::span<const Cell> children, const Box* child_boxes, Cell& cell, Box& box);

}  // namespace sombrero::cpu
