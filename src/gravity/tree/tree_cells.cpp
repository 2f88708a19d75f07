// Particles are sorted by Morton key within their bounding cube. A run of particles with equal keys is sorted
// again within its own bounding cube, so neither a far outlier nor a tight clump limits the depth.

#include "gravity/tree/tree_cells.h"

#include <algorithm>
#include <bit>

#include "sombrero/core/errors.h"
#include "spatial/morton.h"

namespace sombrero::cpu {
namespace {

constexpr std::size_t kMinParallelBodies = 4096;
constexpr std::size_t kBodiesPerChunk = 1024;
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

bool Forest::add(std::span<const Record> input, std::span<const std::uint32_t> names, float half_softening2,
                 std::span<Record> scratch, bool with_moments) {
  const Box box = box_around(input);
  if (!glm::all(glm::lessThan(box.high - box.low, glm::vec3(kMaxSide)))) return false;
  const auto count = static_cast<std::uint32_t>(input.size());
  const std::uint32_t first = first_body_ = trees.empty() ? 0 : trees.back().bodies.end;
  const std::size_t root = trees.empty() ? 0 : trees.back().cells.end;
  half_softening2_ = half_softening2;
  with_moments_ = with_moments;
  scratch_ = scratch;
  // A tree keeps the room of bodies that have left it, so the capacity can be exceeded.
  const std::size_t room = std::max<std::size_t>({capacity_, origins.size(), first + count});
  bodies.resize(room + kPadding);
  origins.resize(room);
  std::fill_n(&bodies[first + count], kPadding, input.back());
  keys_.resize(room);
  spare_keys_.resize(room);
  sort_by_key(input, first, box);
  in_chunks(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = first + begin; i < first + end; ++i)
      origins[i] = names.empty() ? keys_[i].index : names[keys_[i].index];
  });

  // One thread builds the top tree. Each of its leaves is the root of a subtree, which one thread builds.
  const std::uint32_t subtree_size = std::max(count / 64, std::clamp(count / 8, 256U, 1024U));
  std::vector<Node> top_tree = {{first, count}};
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

  Tree tree{{first, first + count}, {root, root + top_tree.size()}};
  for (const std::vector<Node>& nodes : subtrees_) {
    tree.subtrees.push_back({tree.cells.end, tree.cells.end + nodes.size() - 1});
    tree.cells.end = tree.subtrees.back().end;
  }
  if (tree.cells.end > max_cells_)
    throw InputError("{} particles are more than tree can number; use fewer, or blur", capacity_);
  grow_keeping(cells, root, tree.cells.end);
  grow_keeping(boxes, root, tree.cells.end);
#pragma omp parallel for schedule(dynamic) if (roots.size() > 1)
  for (std::size_t s = 0; s < roots.size(); ++s) {
    const std::uint32_t offset = tree.subtrees[s].begin - 1;  // the subtree's root is in the top tree
    for (std::size_t b = subtrees_[s].size(); b-- > 0;)
      make_cell(b == 0 ? root + roots[s] : offset + b, subtrees_[s][b], offset);
  }
  for (std::size_t b = top_tree.size(); b-- > 0;) {
    if (top_tree[b].children > 0) make_cell(root + b, top_tree[b], root);
  }
  trees.push_back(std::move(tree));
  return true;
}

/// Writes the sorted bodies from bodies[begin] on. Each key's index is the body's index in `unsorted`.
void Forest::sort_by_key(std::span<const Record> unsorted, std::uint32_t begin, const Box& box) {
  constexpr std::size_t kPrefetchDistance = 24;
  // Use only a few key values per particle: more would cost radix passes that most cells never need.
  const int bits =
      std::min(static_cast<int>(std::bit_width(unsorted.size())) + (unsorted.size() > 4096 ? 7 : 2), 24);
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
bool Forest::sort_again(const Node& node) {
  const std::span<const Record> run = std::span(bodies).subspan(node.begin, node.count);
  const Box box = box_around(run);
  if (side_of(box) < kMinSide) return false;
  const std::span<Record> unsorted = scratch_.subspan(node.begin - first_body_, node.count);
  std::ranges::copy(run, unsorted.begin());
  sort_by_key(unsorted, node.begin, box);
  const std::span<KeyedIndex> keys = std::span(keys_).subspan(node.begin, node.count);
  for (KeyedIndex& key : keys) key.index = origins[node.begin + key.index];
  for (std::size_t i = 0; i < keys.size(); ++i) origins[node.begin + i] = keys[i].index;
  return true;
}

void Forest::split(std::vector<Node>& nodes, std::size_t parent) {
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
void Forest::add_parts(std::vector<Node>& nodes, const Node& part, int lowest_bit,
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

void Forest::make_cell(std::size_t index, const Node& node, std::uint32_t child_offset) {
  Cell& cell = cells[index];
  cell.begin = node.begin;
  cell.count = node.count;
  cell.half_softening2 = half_softening2_;
  cell.first_child = node.children == 0 ? 0 : node.first_child + child_offset;
  cell.children = node.children;
  if (!with_moments_) return;
  if (cell.children == 0) return summarise_leaf({&bodies[cell.begin], cell.count}, cell, boxes[index]);
  summarise_parent({&cells[cell.first_child], cell.children}, &boxes[cell.first_child], cell, boxes[index]);
}

}  // namespace sombrero::cpu
