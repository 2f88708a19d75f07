#include "sombrero/cpu/brick_tree.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace sombrero::cpu {
namespace {

constexpr std::size_t kBricksWorthThreads = 64;

/// Where an octant's neighbour lies: in which of the parent's neighbours, and in which octant of it.
struct Hop {
  std::uint8_t slot;
  std::uint8_t octant;
};

struct Adjacency {
  std::array<std::array<Hop, 27>, 8> hop{};
  /// For an octant and a neighbour's slot, the octants of that neighbour which touch it.
  std::array<std::array<std::uint8_t, 27>, 8> touching{};

  constexpr explicit Adjacency(int dimensions) {
    for (int octant = 0; octant < 1 << dimensions; ++octant) {
      for (int slot = 0; slot < integer_power(3, dimensions); ++slot) {
        Hop& to = hop[octant][slot];
        for (int axis = 0; axis < dimensions; ++axis) {
          const int stride = integer_power(3, axis);
          const int place =
              ((octant >> axis) & 1) + slot / stride % 3 + 1;  // in half bricks, from the left neighbour
          to.slot += place / 2 * stride;
          to.octant += (place & 1) << axis;
        }
        touching[octant][to.slot] |= 1 << to.octant;
      }
    }
  }
};

const Adjacency& adjacency(int dimensions) {
  static constexpr Adjacency kFlat(2);
  static constexpr Adjacency kSolid(3);
  return dimensions == 2 ? kFlat : kSolid;
}

Brick new_brick(std::uint32_t begin, std::uint32_t end) {
  Brick brick{};
  brick.bounds.fill(end);
  brick.bounds[0] = begin;
  brick.child.fill(kNoBrick);
  brick.neighbour.fill(kNoBrick);
  return brick;
}

}  // namespace

BrickTree::BrickTree(const ForceSetup& setup)
    : dimensions_(setup.dimensions),
      octants_(1 << setup.dimensions),
      slots_(integer_power(3, setup.dimensions)),
      periodic_(setup.periodic),
      rules_(pyramid::refinement_for(setup)),
      order_(setup.count),
      scratch_(setup.count) {}

float BrickTree::survey(std::span<const Record> bodies) {
  constexpr std::size_t kChunk = 4096;
  float reach = 0;
  float heaviest = 0;
#pragma omp parallel for reduction(max : reach, heaviest)
  for (std::size_t begin = 0; begin < bodies.size(); begin += kChunk) {
    const std::size_t end = std::min(begin + kChunk, bodies.size());
    Record largest(0);
    for (std::size_t i = begin; i < end; ++i) {
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) largest[k] = std::max(largest[k], std::abs(bodies[i][k]));
      order_[i].index = static_cast<std::uint32_t>(i);
    }
    reach = std::max({reach, largest.x, largest.y, largest.z});
    heaviest = std::max(heaviest, largest.w);
    // The root seldom changes, so its keys are made now, while these bodies are in the cache.
    if (root_window_)
      assign_morton_keys(*root_window_, bodies, std::span(order_).subspan(begin, end - begin));
  }
  any_heavy_ = heaviest > rules_.heavy_mass;
  if (any_heavy_) {
    is_heavy_.resize(bodies.size());
    for (std::size_t i = 0; i < bodies.size(); ++i) is_heavy_[i] = bodies[i].w > rules_.heavy_mass;
  }
  return reach_ = reach;
}

void BrickTree::build(std::span<const Record> bodies, const pyramid::Plan& plan) {
  inside_count_ = bodies.size();
  const double limit = pyramid::kInsideRoot * plan.root_side;
  if (!periodic_ && reach_ >= limit) {
    const auto inside = [&](const KeyedIndex& item) {
      return largest_coordinate(bodies[item.index]) < limit;
    };
    inside_count_ = std::stable_partition(order_.begin(), order_.end(), inside) - order_.begin();
  }
  Brick root = new_brick(0, static_cast<std::uint32_t>(inside_count_));
  root.refined = true;
  root.parent = kNoBrick;
  if (periodic_) root.neighbour.fill(0);
  root.neighbour[slots_ / 2] = 0;
  bricks_.assign(1, root);
  level_starts_ = {0, 1};

  const int finest = static_cast<int>(plan.levels.size()) - 1;
  const int window = MortonWindow::kKeyBits / dimensions_;
  bool in_base = true;
  for (int index = 0; index < finest; ++index) {
    if (index % window == 0) sort_below(bodies, plan, index);
    const IndexRange parents = level(index);
    const int shift = (std::min(finest, (index / window + 1) * window) - index - 1) * dimensions_;
#pragma omp parallel for if (parents.size() > kBricksWorthThreads)
    for (std::size_t b = parents.begin; b < parents.end; ++b) split_into_octants(bricks_[b], shift);
    choose_refined_octants(parents, in_base);
    if (!add_children(parents)) break;
  }
}

// A key holds only some levels, so deep trees sort again inside the bricks that have come this far.
void BrickTree::sort_below(std::span<const Record> bodies, const pyramid::Plan& plan, int index) {
  const int levels =
      std::min(MortonWindow::kKeyBits / dimensions_, static_cast<int>(plan.levels.size()) - 1 - index);
  const MortonWindow window{dimensions_, static_cast<float>(1 / plan.root_side), index, levels};
  const IndexRange parents = level(index);
  const bool has_keys = index == 0 && std::exchange(root_window_, window) == window;
  const auto sort = [&](const Brick& brick) {
    const auto items = std::span(order_).subspan(brick.bounds[0], brick.count(0));
    if (!has_keys) assign_morton_keys(window, bodies, items);
    radix_sort(items, std::span(scratch_).subspan(brick.bounds[0], items.size()), levels * dimensions_);
  };
  constexpr std::uint32_t kNeedsAllThreads = 16384;
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    if (bricks_[b].count(0) >= kNeedsAllThreads) sort(bricks_[b]);
  }
#pragma omp parallel for schedule(dynamic, 8) if (parents.size() > kBricksWorthThreads)
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    if (bricks_[b].count(0) < kNeedsAllThreads) sort(bricks_[b]);
  }

  heavy_places_.clear();
  for (std::uint32_t place = 0; any_heavy_ && place < inside_count_; ++place) {
    if (is_heavy_[order_[place].index]) heavy_places_.push_back(place);
  }
}

void BrickTree::split_into_octants(Brick& brick, int shift) const {
  const KeyedIndex* const items = order_.data();
  for (int o = 0; o < octants_; ++o) {
    const auto is_before_end = [&](const KeyedIndex& item) {
      return static_cast<int>(item.key >> shift) % octants_ <= o;
    };
    brick.bounds[o + 1] =
        std::partition_point(items + brick.bounds[o], items + brick.bounds[8], is_before_end) - items;
    const auto heavy = std::ranges::lower_bound(heavy_places_, brick.bounds[o]);
    if (heavy != heavy_places_.end() && *heavy < brick.bounds[o + 1]) brick.heavy_octants |= 1 << o;
  }
}

// Also marks, as refined for now, every octant that could be.
void BrickTree::find_crowded_octants(Brick& brick) const {
  std::uint64_t nearby = 0;
  for (int slot = 0; slot < slots_; ++slot) {
    if (brick.neighbour[slot] == kNoBrick) continue;
    const Brick& other = bricks_[brick.neighbour[slot]];
    nearby += other.bounds[8] - other.bounds[0];
  }
  if (nearby < 2) return;
  // In a periodic box the root is its own neighbour all round, and most of that pull cancels.
  brick.pull = brick.parent == kNoBrick ? 0 : std::max<std::uint64_t>(nearby, bricks_[brick.parent].pull) / 4;
  const Adjacency& adjacent = adjacency(dimensions_);
  for (int o = 0; o < octants_; ++o) {
    if (brick.count(o) == 0) continue;
    brick.refined_octants |= 1 << o;
    std::uint64_t crowd = 0;
    for (int slot = 0; slot < slots_ && crowd < rules_.crowd; ++slot) {
      const Hop hop = adjacent.hop[o][slot];
      if (brick.neighbour[hop.slot] == kNoBrick) continue;
      const Brick& other = bricks_[brick.neighbour[hop.slot]];
      crowd += ((other.heavy_octants >> hop.octant) & 1) != 0 ? rules_.crowd : other.count(hop.octant);
    }
    const bool grainy = crowd >= rules_.grainy_crowd && pyramid::is_grainy(crowd, brick.pull);
    if (crowd >= rules_.crowd || grainy) brick.crowded_octants |= 1 << o;
  }
}

void BrickTree::choose_refined_octants(IndexRange parents, bool& in_base) {
  std::size_t candidates = 0;
#pragma omp parallel for reduction(+ : candidates) if (parents.size() > kBricksWorthThreads)
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    if (bricks_[b].refined) find_crowded_octants(bricks_[b]);
    candidates += std::popcount(bricks_[b].refined_octants);
  }
  in_base = in_base && candidates <= rules_.base_bricks;
  for (std::size_t b = parents.begin; b < parents.end && !in_base; ++b) {
    bricks_[b].refined_octants = bricks_[b].crowded_octants;
  }
}

void BrickTree::find_kept_octants(Brick& brick) const {
  const Adjacency& adjacent = adjacency(dimensions_);
  for (int slot = 0; slot < slots_; ++slot) {
    const int refined =
        brick.neighbour[slot] == kNoBrick ? 0 : bricks_[brick.neighbour[slot]].refined_octants;
    for (int o = 0; refined != 0 && o < octants_; ++o) {
      if ((refined & adjacent.touching[o][slot]) != 0 && brick.count(o) > 0) brick.kept_octants |= 1 << o;
    }
  }
}

bool BrickTree::add_children(IndexRange parents) {
  std::size_t children = 0;
#pragma omp parallel for reduction(+ : children) if (parents.size() > kBricksWorthThreads)
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    find_kept_octants(bricks_[b]);
    children += std::popcount(bricks_[b].kept_octants);
  }
  if (children == 0 || bricks_.size() + children > rules_.most_bricks) {
    for (std::size_t b = parents.begin; b < parents.end; ++b)
      bricks_[b].refined_octants = bricks_[b].kept_octants = 0;
    return false;
  }
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    for (int o = 0; o < octants_; ++o) {
      if (((bricks_[b].kept_octants >> o) & 1) == 0) continue;
      Brick child = new_brick(bricks_[b].bounds[o], bricks_[b].bounds[o + 1]);
      child.parent = static_cast<std::int32_t>(b);
      child.octant = o;
      child.refined = ((bricks_[b].refined_octants >> o) & 1) != 0;
      bricks_[b].child[o] = static_cast<std::int32_t>(bricks_.size());
      bricks_.push_back(child);
    }
  }
  level_starts_.push_back(bricks_.size());
#pragma omp parallel for if (children > kBricksWorthThreads)
  for (std::size_t b = parents.end; b < bricks_.size(); ++b) link_neighbours(bricks_[b]);
  return true;
}

void BrickTree::link_neighbours(Brick& brick) const {
  const Brick& parent = bricks_[brick.parent];
  for (int slot = 0; slot < slots_; ++slot) {
    const Hop hop = adjacency(dimensions_).hop[brick.octant][slot];
    if (parent.neighbour[hop.slot] != kNoBrick)
      brick.neighbour[slot] = bricks_[parent.neighbour[hop.slot]].child[hop.octant];
  }
}

}  // namespace sombrero::cpu
