#pragma once

// Octrees (quadtrees in 2D) without pointers, which share their arrays, so that one interaction list can hold
// cells of several. Each cell's particles are consecutive in `bodies`, and its children are consecutive in
// `cells`. The shape depends on the positions alone, never on the thread count.

#include <algorithm>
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
inline constexpr int kCellBits = 28;  // in a cell's index

/// A cell as a source of gravity. The kernels read it as four vectors of four floats.
struct alignas(64) Cell {
  Record centre;  // centre of mass in xyz, and mass in w

  // These two only estimate errors. They are larger than stated where softenings differ.
  float radius;           // no mass lies farther from the centre
  float trace;            // mass-weighted mean squared distance from the centre: the trace of Q
  float half_softening2;  // the mass-weighted mean, or 0 if the force law holds the softening
  std::uint32_t first_child : kCellBits;  // both are 0 in a leaf
  std::uint32_t children : 32 - kCellBits;

  glm::vec3 squares;  // Q, the second moments per unit mass about the centre: xx, yy and zz
  std::uint32_t begin;

  glm::vec3 products;  // the off-diagonal elements of Q: yz, zx and xy
  std::uint32_t count;
};

/// How softening varies within a cell. With h half a particle's squared softening, a pair's is h_1 + h_2.
struct SofteningSpread {
  float low, high;  // of h, massless particles included
  // Weighted by mass, with h in units of high - low.
  float variance;
  glm::vec3 covariance;  // with position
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

/// Makes room for `count` elements, and keeps only the first `kept` of the old ones.
template <class T>
void grow_keeping(BigVector<T>& items, std::size_t kept, std::size_t count) {
  if (count <= items.size()) return;
  BigVector<T> larger(count + count / 8);
  std::copy_n(items.begin(), kept, larger.begin());
  items = std::move(larger);
}

/// The particles of one tree.
struct TreeInput {
  std::span<const Record> bodies;
  std::span<const std::uint32_t> names = {};     // become the origins. If it is empty, the indices do
  std::span<const float> half_softenings2 = {};  // empty in every tree, or in none
  bool with_moments = true;  // if not, the caller must set the cells' centres, sizes, boxes and spreads
};

/// A stack of trees.
class Forest {
 public:
  /// Kernels may read this many records beyond the last particle.
  static constexpr std::size_t kPadding = 16;

  struct Tree {
    IndexRange bodies;
    IndexRange cells;  // the root is first, and children follow their parents
    /// The cells of each subtree, excluding its root. The cells before the first range are the top tree.
    std::vector<IndexRange> subtrees;
  };

  /// `capacity` is the most bodies that all trees hold together. More cells than `max_cells` are refused.
  Forest(int dimensions, std::size_t capacity, std::size_t max_cells)
      : dimensions_(dimensions), capacity_(capacity), max_cells_(max_cells) {}

  /// `scratch` is as long as the input. Returns false, and adds nothing, if distances would overflow a float.
  bool add(const TreeInput& input, std::span<Record> scratch);

  std::vector<Tree> trees;  // the last ones may be removed at any time
  BigVector<Record> bodies;
  BigVector<std::uint32_t> origins;
  BigVector<Cell> cells;
  BigVector<Box> boxes;  // of each cell's particles, massless ones included
  // These two are empty if all particles share a softening.
  BigVector<float> half_softenings2;   // of the bodies
  BigVector<SofteningSpread> spreads;  // of the cells

 private:
  struct Node {
    std::uint32_t begin = 0;
    std::uint32_t count = 0;
    std::uint32_t first_child = 0;
    std::uint32_t children = 0;
    float key_side = 0;         // of the cube that one value of its keys stands for
    float softening_range = 0;  // no less than its high - low

    [[nodiscard]] Node first(std::uint32_t some) const {
      return {begin, some, 0, 0, key_side, softening_range};
    }
    [[nodiscard]] Node after(std::uint32_t some) const {
      return {begin + some, count - some, 0, 0, key_side, softening_range};
    }
  };

  float sort_by_key(std::span<const Record> unsorted, std::uint32_t begin, const Box& box);
  bool sort_again(Node& node);
  void reorder_like_keys(const Node& node);
  bool split_by_softening(std::vector<Node>& nodes, Node& whole, float side);
  void split(std::vector<Node>& nodes, std::size_t parent);
  void add_parts(std::vector<Node>& nodes, const Node& part, int lowest_bit, std::uint32_t small) const;
  void make_cell(std::size_t index, const Node& node, std::uint32_t child_offset);

  int dimensions_;
  std::size_t capacity_, max_cells_;
  BigVector<KeyedIndex> keys_;
  BigVector<KeyedIndex> spare_keys_;

  // Of the tree that is being built.
  std::uint32_t first_body_ = 0;
  bool with_moments_ = true;
  std::span<Record> scratch_;
  std::vector<std::vector<Node>> subtrees_;
};

/// Sets a cell's moments and box from its particles.
void summarise_leaf(std::span<const Record> bodies, Cell& cell, Box& box);
/// Sets a cell's moments and box from its children.
void summarise_parent(std::span<const Cell> children, const Box* child_boxes, Cell& cell, Box& box);

}  // namespace sombrero::cpu
