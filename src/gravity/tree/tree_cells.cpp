// Particles are sorted by Morton key within their bounding cube. A run of particles with equal keys is sorted
// again within its own bounding cube, so neither a far outlier nor a tight clump limits the depth.

#include "gravity/tree/tree_cells.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "spatial/morton.h"

namespace sombrero::cpu {
namespace {

constexpr std::size_t kMinParallelBodies = 16384;
constexpr std::size_t kBodiesPerChunk = 4096;
constexpr float kMaxSide = 1e19F;   // its square is near the largest float
constexpr float kMinSide = 1e-30F;  // a narrower box counts as a point, since the key scale could overflow

float side_of(const Box& box) { return static_cast<float>(largest_coordinate(box.high - box.low)); }

/// Calls work(begin, end) on chunks of [0, count). Most calls are small, and must not pay for an OpenMP
/// region.
template <class Work>
void in_chunks(std::size_t count, Work&& work) {
  if (count < kMinParallelBodies) return work(std::size_t{0}, count);
#pragma omp parallel for
  for (std::size_t begin = 0; begin < count; begin += kBodiesPerChunk)
    work(begin, std::min(begin + kBodiesPerChunk, count));
}

Box box_around(std::span<const Record> bodies) {
  if (bodies.size() < kMinParallelBodies) return bounding_box(bodies);
  std::vector<Record> corners(2 * divide_up(bodies.size(), kBodiesPerChunk));
  in_chunks(bodies.size(), [&](std::size_t begin, std::size_t end) {
    const Box part = bounding_box(bodies.subspan(begin, end - begin));
    corners[2 * (begin / kBodiesPerChunk)] = Record(part.low, 0);
    corners[2 * (begin / kBodiesPerChunk) + 1] = Record(part.high, 0);
  });
  return bounding_box(corners);
}

}  // namespace

bool Octree::build(std::span<const Record> input, int dimensions, std::span<Record> scratch) {
  const Box box = box_around(input);
  subtree_cells_.clear();
  if (!glm::all(glm::lessThan(box.high - box.low, glm::vec3(kMaxSide)))) return false;
  const auto count = static_cast<std::uint32_t>(input.size());
  dimensions_ = dimensions;
  scratch_ = scratch;
  bodies.resize(count + kPadding);
  std::fill_n(&bodies[count], kPadding, input.back());
  origins.resize(count);
  keys_.resize(count);
  spare_keys_.resize(count);
  sort_by_key(input, 0, box);
  in_chunks(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) origins[i] = keys_[i].index;
  });

  // One thread builds the top tree. Each of its leaves is the root of a subtree, which one thread builds.
  const std::uint32_t subtree_size = std::max(count / 64, 1024U);
  std::vector<Node> top_tree = {{0, count}};
  std::vector<std::size_t> roots;
  for (std::size_t b = 0; b < top_tree.size(); ++b) {
    if (top_tree[b].count > subtree_size) split(top_tree, b);
    if (top_tree[b].children == 0) roots.push_back(b);
  }
  subtrees_.resize(roots.size());
#pragma omp parallel for schedule(dynamic) if (roots.size() > 1)
  for (std::size_t s = 0; s < roots.size(); ++s) {
    std::vector<Node> nodes = std::move(subtrees_[s]);
    nodes.assign(1, top_tree[roots[s]]);
    for (std::size_t b = 0; b < nodes.size(); ++b) split(nodes, b);
    subtrees_[s] = std::move(nodes);
  }

  std::vector<std::uint32_t> offsets;  // a subtree's root is in the top tree, and its node b at offset + b
  std::size_t total = top_tree.size();
  for (const std::vector<Node>& nodes : subtrees_) {
    offsets.push_back(total - 1);
    subtree_cells_.push_back({total, total + nodes.size() - 1});
    total += nodes.size() - 1;
  }
  resize_scratch(cells, total);
  resize_scratch(boxes, total);
#pragma omp parallel for schedule(dynamic) if (roots.size() > 1)
  for (std::size_t s = 0; s < roots.size(); ++s) {
    for (std::size_t b = subtrees_[s].size(); b-- > 0;)
      make_cell(b == 0 ? roots[s] : offsets[s] + b, subtrees_[s][b], offsets[s]);
  }
  for (std::size_t b = top_tree.size(); b-- > 0;) {
    if (top_tree[b].children > 0) make_cell(b, top_tree[b], 0);
  }
  return true;
}

bool Octree::refit(std::span<const Record> input) {
  if (subtree_cells_.empty()) return false;
  // A leaf of coincident bodies cannot be refitted, since they may have separated.
  std::atomic<bool> has_coincident_leaf = false;
  const auto refit_cells = [&](IndexRange range) {
    for (std::size_t index = range.end; index-- > range.begin;) {
      const Cell& cell = cells[index];
      if (cell.children == 0) {
        if (cell.count > kLeafSize) has_coincident_leaf = true;
        for (std::uint32_t i = cell.begin; i < cell.begin + cell.count; ++i) bodies[i] = input[origins[i]];
      }
      summarise(index);
    }
  };
#pragma omp parallel for schedule(dynamic) if (subtree_cells_.size() > 1)
  for (const IndexRange& range : subtree_cells_) refit_cells(range);
  refit_cells({0, subtree_cells_[0].begin});
  return !has_coincident_leaf && std::isfinite(cells[0].trace) && side_of(boxes[0]) < kMaxSide;
}

/// Writes the sorted bodies from bodies[begin] on. Each key's index is the body's index in `unsorted`.
void Octree::sort_by_key(std::span<const Record> unsorted, std::uint32_t begin, const Box& box) {
  constexpr std::size_t kPrefetchDistance = 24;
  // Use only a few key values per particle: more would cost radix passes that most cells never need.
  const int bits = std::min(
      static_cast<int>(std::bit_width(unsorted.size())) + (unsorted.size() > kBodiesPerChunk ? 7 : 2), 24);
  const int levels = std::max(bits / dimensions_, 1);
  const MortonCube cube{dimensions_, box.low, std::max(side_of(box), kMinSide), levels};
  const std::span<KeyedIndex> keys = std::span(keys_).subspan(begin, unsorted.size());
  in_chunks(keys.size(), [&](std::size_t from, std::size_t to) {
    assign_morton_keys(cube, unsorted, from, keys.subspan(from, to - from));
  });
  radix_sort(keys, std::span(spare_keys_).subspan(begin, keys.size()), levels * dimensions_);
  in_chunks(keys.size(), [&](std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) {
      if (i + kPrefetchDistance < to) __builtin_prefetch(&unsorted[keys[i + kPrefetchDistance].index]);
      bodies[begin + i] = unsorted[keys[i].index];
    }
  });
}

/// Returns false if the node's particles coincide, since no sort can separate them.
bool Octree::sort_again(const Node& node) {
  const std::span<const Record> run = std::span(bodies).subspan(node.begin, node.count);
  const Box box = box_around(run);
  if (side_of(box) < kMinSide) return false;
  const std::span<Record> unsorted = scratch_.subspan(node.begin, node.count);
  std::ranges::copy(run, unsorted.begin());
  sort_by_key(unsorted, node.begin, box);
  const std::span<KeyedIndex> keys = std::span(keys_).subspan(node.begin, node.count);
  for (KeyedIndex& key : keys) key.index = origins[node.begin + key.index];
  for (std::size_t i = 0; i < keys.size(); ++i) origins[node.begin + i] = keys[i].index;
  return true;
}

void Octree::split(std::vector<Node>& nodes, std::size_t parent) {
  const Node whole = nodes[parent];
  if (whole.count <= kLeafSize) return;
  const auto differing = [&] { return keys_[whole.begin].key ^ keys_[whole.begin + whole.count - 1].key; };
  if (differing() == 0 && !sort_again(whole)) return;
  const int highest_bit = static_cast<int>(std::bit_width(differing())) - 1;
  const auto first_child = static_cast<std::uint32_t>(nodes.size());
  add_parts(nodes, whole, std::max(highest_bit - dimensions_ + 1, 0),
            whole.count > kGroupSize ? kGroupSize : kLeafSize);
  nodes[parent].first_child = first_child;
  nodes[parent].children = nodes.size() - first_child;
}

/// Bisects a node along one axis after another, and stops when a part is small. Groups and leaves are
/// therefore fuller than plain octants would be.
void Octree::add_parts(std::vector<Node>& nodes, const Node& part, int lowest_bit,
                       std::uint32_t small) const {
  const KeyedIndex* const keys = &keys_[part.begin];
  const std::uint32_t differing = keys[0].key ^ keys[part.count - 1].key;
  if (part.count <= small || differing >> lowest_bit == 0) return nodes.push_back(part);
  const std::uint32_t bit = std::bit_floor(differing);
  std::uint32_t last_low = 0;  // found by branchless binary search, to avoid mispredictions
  for (std::uint32_t left = part.count; left > 1; left -= left / 2)
    last_low += (keys[last_low + left / 2].key & bit) == 0 ? left / 2 : 0;
  add_parts(nodes, {part.begin, last_low + 1}, lowest_bit, small);
  add_parts(nodes, {part.begin + last_low + 1, part.count - last_low - 1}, lowest_bit, small);
}

void Octree::make_cell(std::size_t index, const Node& node, std::uint32_t child_offset) {
  Cell& cell = cells[index];
  cell.begin = node.begin;
  cell.count = node.count;
  cell.first_child = node.first_child + child_offset;
  cell.children = node.children;
  summarise(index);
}

void Octree::summarise(std::size_t index) {
  Cell& cell = cells[index];
  if (cell.children == 0) return summarise_leaf({&bodies[cell.begin], cell.count}, cell, boxes[index]);
  summarise_parent({&cells[cell.first_child], cell.children}, &boxes[cell.first_child], cell, boxes[index]);
}

}  // namespace sombrero::cpu
