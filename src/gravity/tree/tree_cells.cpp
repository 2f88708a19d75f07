// Particles are sorted by Morton key within their bounding cube. A run of particles with equal keys is sorted
// again within its own bounding cube, so neither a far outlier nor a tight clump limits the depth.

#include "gravity/tree/tree_cells.h"

#include <algorithm>
#include <bit>

#include "gravity/tree/tree_softenings.h"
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

bool Forest::add(const TreeInput& input, std::span<Record> scratch) {
  const Box box = box_around(input.bodies);
  if (!glm::all(glm::lessThan(box.high - box.low, glm::vec3(kMaxSide)))) return false;
  const auto count = static_cast<std::uint32_t>(input.bodies.size());
  const std::uint32_t first = first_body_ = trees.empty() ? 0 : trees.back().bodies.end;
  const std::size_t root = trees.empty() ? 0 : trees.back().cells.end;
  const bool softenings_differ = !input.half_softenings2.empty();
  with_moments_ = input.with_moments;
  scratch_ = scratch;
  // A tree keeps the room of bodies that have left it, so the capacity can be exceeded.
  const std::size_t room = std::max<std::size_t>({capacity_, origins.size(), first + count});
  bodies.resize(room + kPadding);
  origins.resize(room);
  std::fill_n(&bodies[first + count], kPadding, input.bodies.back());
  keys_.resize(room);
  spare_keys_.resize(room);
  if (softenings_differ) half_softenings2.resize(room + kPadding, 0);
  const float key_side = sort_by_key(input.bodies, first, box);
  in_chunks(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = first + begin; i < first + end; ++i)
      origins[i] = input.names.empty() ? keys_[i].index : input.names[keys_[i].index];
    for (std::size_t i = first + begin; i < first + end && softenings_differ; ++i)
      half_softenings2[i] = input.half_softenings2[keys_[i].index];
  });

  // One thread builds the top tree. Each of its leaves is the root of a subtree, which one thread builds.
  const std::uint32_t subtree_size = std::max(count / 64, std::clamp(count / 8, 256U, 1024U));
  std::vector<Node> top_tree = {{first, count, 0, 0, key_side, softenings_differ ? HUGE_VALF : 0}};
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
  if (softenings_differ) grow_keeping(spreads, root, tree.cells.end);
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
/// Returns the side of a key's cube.
float Forest::sort_by_key(std::span<const Record> unsorted, std::uint32_t begin, const Box& box) {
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
  return cube.side / static_cast<float>(1 << levels);
}

/// Returns false if the node's particles coincide, since no sort can separate them.
bool Forest::sort_again(Node& node) {
  const std::span<const Record> run = std::span(bodies).subspan(node.begin, node.count);
  const Box box = box_around(run);
  if (side_of(box) < kMinSide) return false;
  const std::span<Record> unsorted = scratch_.subspan(node.begin - first_body_, node.count);
  std::ranges::copy(run, unsorted.begin());
  node.key_side = sort_by_key(unsorted, node.begin, box);
  reorder_like_keys(node);
  return true;
}

/// Reorders the node's origins and softenings. Each key's index counts from the node's first particle.
void Forest::reorder_like_keys(const Node& node) {
  const auto reorder = [&]<class T>(BigVector<T>& values) {
    for (std::size_t i = node.begin; i < node.begin + node.count; ++i)
      spare_keys_[i].index = std::bit_cast<std::uint32_t>(values[node.begin + keys_[i].index]);
    for (std::size_t i = node.begin; i < node.begin + node.count; ++i)
      values[i] = std::bit_cast<T>(spare_keys_[i].index);
  };
  reorder(origins);
  if (!half_softenings2.empty()) reorder(half_softenings2);
}

/// Squared softenings add to squared distances, so they act as a fourth coordinate. If they vary more than
/// the positions do, this adds one node for the smaller ones and one for the larger, and returns true.
bool Forest::split_by_softening(std::vector<Node>& nodes, Node& whole, float side) {
  // The allowed range follows from the distance at which a cell of this side is usually accepted.
  constexpr float kPerSide2 = 0.25F, kPerSoftening2 = 0.1F;
  if (whole.softening_range <= kPerSide2 * side * side) return false;
  const float* const softenings = &half_softenings2[whole.begin];
  float low = HUGE_VALF, high = 0;
#pragma omp simd reduction(min : low) reduction(max : high)
  for (std::uint32_t i = 0; i < whole.count; ++i) {
    low = std::min(low, softenings[i]);
    high = std::max(high, softenings[i]);
  }
  whole.softening_range = high - low;
  if (high - low <= (side > 0 ? std::max(kPerSide2 * side * side, kPerSoftening2 * low) : 0)) return false;

  const float middle = low + (high - low) / 2 < high ? low + (high - low) / 2 : low;
  const auto smaller = static_cast<std::uint32_t>(
      std::count_if(softenings, softenings + whole.count, [&](float h) { return h <= middle; }));
  Record* const unsorted = &scratch_[whole.begin - first_body_];
  std::copy_n(&bodies[whole.begin], whole.count, unsorted);
  std::uint32_t next_smaller = whole.begin, next_larger = whole.begin + smaller;
  for (std::uint32_t i = 0; i < whole.count; ++i) {
    const std::uint32_t is_smaller = softenings[i] <= middle ? 1 : 0;
    const std::uint32_t to = next_larger + is_smaller * (next_smaller - next_larger);  // without a branch
    next_smaller += is_smaller;
    next_larger += 1 - is_smaller;
    spare_keys_[to] = {keys_[whole.begin + i].key, i};
    bodies[to] = unsorted[i];
  }
  std::copy_n(&spare_keys_[whole.begin], whole.count, &keys_[whole.begin]);
  reorder_like_keys(whole);
  nodes.push_back(whole.first(smaller));
  nodes.push_back(whole.after(smaller));
  return true;
}

void Forest::split(std::vector<Node>& nodes, std::size_t parent) {
  Node whole = nodes[parent];
  if (whole.count <= kLeafSize) return;
  const auto differing = [&] { return keys_[whole.begin].key ^ keys_[whole.begin + whole.count - 1].key; };
  const bool is_point = differing() == 0 && !sort_again(whole);
  const int bits = static_cast<int>(std::bit_width(differing()));
  const auto first_child = static_cast<std::uint32_t>(nodes.size());
  const float side = is_point ? 0 : whole.key_side * static_cast<float>(1 << divide_up(bits, dimensions_));
  if (!((is_point || whole.count > kGroupSize) && split_by_softening(nodes, whole, side)) && !is_point)
    add_parts(nodes, whole, std::max(bits - dimensions_, 0),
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
  add_parts(nodes, part.first(last_low + 1), lowest_bit, small);
  add_parts(nodes, part.after(last_low + 1), lowest_bit, small);
}

void Forest::make_cell(std::size_t index, const Node& node, std::uint32_t child_offset) {
  Cell& cell = cells[index];
  cell.begin = node.begin;
  cell.count = node.count;
  cell.half_softening2 = 0;
  cell.first_child = node.children == 0 ? 0 : node.first_child + child_offset;
  cell.children = node.children;
  if (!with_moments_) return;
  if (cell.children == 0) {
    summarise_leaf({&bodies[cell.begin], cell.count}, cell, boxes[index]);
  } else {
    summarise_parent({&cells[cell.first_child], cell.children}, &boxes[cell.first_child], cell, boxes[index]);
  }
  if (spreads.empty()) return;
  const EffectiveSize size =
      summarise_softenings(*this, index, cell.radius, [&](std::size_t k) { return cells[k].centre; });
  cell.radius = size.radius;
  cell.trace += size.added_trace;
}

}  // namespace sombrero::cpu
