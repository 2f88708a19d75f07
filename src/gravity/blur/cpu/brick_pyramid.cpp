#include "gravity/blur/cpu/brick_pyramid.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "gravity/blur/softness.h"
#include "gravity/softenings.h"

namespace sombrero::cpu {
namespace {

constexpr std::size_t kMinParallelBricks = 24;

/// The location of an octant's neighbour: a neighbour slot of the parent brick, and an octant of that brick.
struct NeighbourLocation {
  std::uint8_t slot;
  std::uint8_t octant;
};

struct Adjacency {
  std::array<std::array<NeighbourLocation, 27>, 8> location{};
  /// For a neighbour's slot and a set of its octants, the brick's own octants that touch one of them.
  std::array<std::array<std::uint8_t, 256>, 27> touching{};

  constexpr explicit Adjacency(int dimensions) {
    for (int octant = 0; octant < 1 << dimensions; ++octant) {
      for (int slot = 0; slot < integer_power(3, dimensions); ++slot) {
        NeighbourLocation& to = location[octant][slot];
        for (int axis = 0; axis < dimensions; ++axis) {
          const int stride = integer_power(3, axis);
          const int coordinate =
              ((octant >> axis) & 1) + slot / stride % 3 + 1;  // in half bricks, from the left neighbour
          to.slot += coordinate / 2 * stride;
          to.octant += (coordinate & 1) << axis;
        }
        for (int set = 0; set < 256; ++set)
          touching[to.slot][set] |= int{has_octant(set, to.octant)} << octant;
      }
    }
  }
};

const Adjacency& adjacency(int dimensions) {
  static constexpr Adjacency k2d(2);
  static constexpr Adjacency k3d(3);
  return dimensions == 2 ? k2d : k3d;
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

BrickPyramid::BrickPyramid(const ForceSetup& setup)
    : dimensions_(setup.dimensions),
      octants_(1 << setup.dimensions),
      slots_(integer_power(3, setup.dimensions)),
      periodic_(setup.periodic),
      refines_(setup.refinement > 0),
      rules_(pyramid::refinement_for(setup)),
      heavy_mass_(setup.lightest_heavy_body),
      softenings_(setup.softenings),
      softness_by_class_(pyramid::softness_by_class(setup)),
      sorted_(setup.count),
      scratch_(setup.count) {
  if (!softness_by_class_.empty()) sorted_.softness.assign(setup.count + SortedBodies::kPadding, 0);
}

void BrickPyramid::set_active(std::span<const std::uint32_t> active) {
  is_active_.assign(active.empty() ? 0 : sorted_.order.size(), 0);
  for (const std::uint32_t row : active) is_active_[row] = 1;
  sorted_.is_active.resize(active.empty() ? 0 : is_active_.size() + SortedBodies::kPadding, 0);
}

float BrickPyramid::active_count(const Brick& brick, int octant) const {
  if (is_active_.empty()) return static_cast<float>(brick.count(octant));
  const std::uint8_t* const is_active = sorted_.is_active.data();
  const std::size_t end = brick.bounds[octant + 1];
  std::uint32_t count = 0;
#pragma omp simd reduction(+ : count)
  for (std::size_t i = brick.bounds[octant]; i < end; ++i) count += is_active[i];
  return static_cast<float>(count);
}

float BrickPyramid::survey(std::span<const Record> bodies) {
  constexpr std::size_t kChunk = 4096;
  float max_coordinate = 0;
#pragma omp parallel for reduction(max : max_coordinate) if (bodies.size() > kChunk)
  for (std::size_t begin = 0; begin < bodies.size(); begin += kChunk) {
    const std::size_t end = std::min(begin + kChunk, bodies.size());
    Record largest(0);
    for (std::size_t i = begin; i < end; ++i) {
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) largest[k] = std::max(largest[k], std::abs(bodies[i][k]));
      sorted_.order[i].index = static_cast<std::uint32_t>(i);
    }
    max_coordinate = std::max({max_coordinate, largest.x, largest.y, largest.z});
    // The root seldom changes, so its keys are made now, while these bodies are in the cache.
    if (root_window_)
      assign_morton_keys(*root_window_, bodies, std::span(sorted_.order).subspan(begin, end - begin));
  }
  return max_coordinate_ = max_coordinate;
}

void BrickPyramid::build(std::span<const Record> bodies, const pyramid::Plan& plan) {
  inside_count_ = bodies.size();
  const double limit = pyramid::kInsideRoot * plan.root_side;
  if (!periodic_ && max_coordinate_ >= limit) {
    const auto inside = [&](const KeyedIndex& item) {
      return largest_coordinate(bodies[item.index]) < limit;
    };
    auto& order = sorted_.order;
    inside_count_ = std::stable_partition(order.begin(), order.end(), inside) - order.begin();
  }
  Brick root = new_brick(0, static_cast<std::uint32_t>(inside_count_));
  root.refined = true;
  root.parent = kNoBrick;
  if (periodic_) root.neighbour.fill(0);
  root.neighbour[slots_ / 2] = 0;
  bricks_.assign(1, root);
  level_starts_ = {0, 1};
  base_level_ = 0;
  sort_below(bodies, plan, 0);
  open_last_level(bodies, plan);
  while (level_count() < plan.eager_levels && grow(bodies, plan)) {
  }
}

// Splits the last level's bricks into octants, and finds the candidates for refinement.
void BrickPyramid::open_last_level(std::span<const Record> bodies, const pyramid::Plan& plan) {
  const int index = level_count() - 1;
  if (index + 1 == std::ssize(plan.levels)) return;
  if (index == sorted_level_) sort_below(bodies, plan, index);
  const IndexRange range = level(index);
  // Check the brick limit now: once the descent has chosen octants to refine, they cannot be refused.
  const bool has_room =
      index + 1 < plan.eager_levels || bricks_.size() + octants_ * range.size() <= rules_.max_bricks;
#pragma omp parallel if (range.size() > kMinParallelBricks)
  {
#pragma omp for
    for (std::size_t b = range.begin; b < range.end; ++b)
      split_into_octants(bricks_[b], (sorted_level_ - index - 1) * dimensions_);
#pragma omp for nowait
    for (std::size_t b = range.begin; b < range.end; ++b) {
      if (bricks_[b].refined) find_costly_octants(bricks_[b]);
      if (!has_room || !refines_) bricks_[b].refined_octants = 0;
    }
  }
  if (has_room && base_level_ == index) keep_base_level(index);
}

// A key covers a limited number of levels, so deep pyramids sort again inside the bricks of this level.
void BrickPyramid::sort_below(std::span<const Record> bodies, const pyramid::Plan& plan, int index) {
  // Few of a box's particles lie in its deepest bricks, so it pays to sort those again, and all in two
  // passes.
  constexpr int kBoxKeyBits = 24;
  const int bits = periodic_ && index == 0 ? kBoxKeyBits : MortonWindow::kKeyBits;
  const int levels = std::min(bits / dimensions_, static_cast<int>(plan.levels.size()) - 1 - index);
  const MortonWindow window{dimensions_, static_cast<float>(std::ldexp(1 / plan.root_side, index)),
                            index == 0, levels};
  sorted_level_ = index + levels;
  const IndexRange parents = level(index);
  const bool has_keys = index == 0 && std::exchange(root_window_, window) == window;
  const auto sort = [&](const Brick& brick) {
    const auto items = std::span(sorted_.order).subspan(brick.bounds[0], brick.count(0));
    if (!has_keys) assign_morton_keys(window, bodies, items);
    radix_sort(items, std::span(scratch_).subspan(brick.bounds[0], items.size()), levels * dimensions_);
  };
  constexpr std::uint32_t kMinParallelSort = 16384;
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    if (bricks_[b].count(0) < kMinParallelSort) continue;
    sort(bricks_[b]);
    const IndexRange particle_range = bricks_[b].particle_range(0);
#pragma omp parallel for
    for (std::size_t begin = particle_range.begin; begin < particle_range.end; begin += kMinParallelSort / 2)
      gather(bodies, {begin, std::min(begin + kMinParallelSort / 2, particle_range.end)});
  }
#pragma omp parallel for schedule(dynamic, 8) if (parents.size() > kMinParallelBricks)
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    if (bricks_[b].count(0) >= kMinParallelSort) continue;
    sort(bricks_[b]);
    gather(bodies, bricks_[b].particle_range(0));
  }
}

void BrickPyramid::gather(std::span<const Record> bodies, IndexRange range) {
  if (softness_by_class_.empty()) {
    sorted_.gather(bodies, range, heavy_mass_);
  } else {
    sorted_.gather(bodies, range, heavy_mass_,
                   [class_of = softenings_->class_of.data(), by_class = softness_by_class_.data(),
                    softness = sorted_.softness.data()](std::size_t i, std::uint32_t row) {
                     softness[i] = by_class[class_of[row]];
                   });
  }
  if (is_active_.empty()) return;
  const KeyedIndex* const items = sorted_.order.data();
  const std::uint8_t* const by_body = is_active_.data();
  std::uint8_t* const in_order = sorted_.is_active.data();
  for (std::size_t i = range.begin; i < range.end; ++i) in_order[i] = by_body[items[i].index];
}

void BrickPyramid::split_into_octants(Brick& brick, int shift) const {
  const KeyedIndex* const items = sorted_.order.data();
  const auto is_before = [&](std::uint32_t item, std::uint32_t octant) {
    return std::uint32_t{((items[item].key >> shift) & (octants_ - 1)) < octant};
  };
  std::uint32_t left = brick.bounds[8] - brick.bounds[0];
  if (left == 0) return;
  // Seven branchless binary searches in lockstep.
  std::array<std::uint32_t, 8> low{};
  low.fill(brick.bounds[0]);
  for (; left > 1; left -= left / 2) {
#pragma GCC unroll 7
    for (std::uint32_t o = 1; o < 8; ++o) low[o] += is_before(low[o] + left / 2 - 1, o) * (left / 2);
  }
  for (std::uint32_t o = 1; o < 8; ++o) brick.bounds[o] = low[o] + is_before(low[o], o);
}

std::array<IndexRange, 27> BrickPyramid::ranges_around(const Brick& brick, int octant) const {
  std::array<IndexRange, 27> around{};
  for (int slot = 0; slot < slots_; ++slot) {
    const NeighbourLocation location = adjacency(dimensions_).location[octant][slot];
    if (brick.neighbour[location.slot] != kNoBrick)
      around[slot] = bricks_[brick.neighbour[location.slot]].particle_range(location.octant);
  }
  return around;
}

void BrickPyramid::find_costly_octants(Brick& brick) const {
  for (int o = 0; o < octants_; ++o) {
    if (brick.count(o) == 0) continue;
    std::size_t nearby = 0;
    for (int slot = 0; slot < slots_; ++slot) {
      const NeighbourLocation location = adjacency(dimensions_).location[o][slot];
      if (brick.neighbour[location.slot] != kNoBrick)
        nearby += bricks_[brick.neighbour[location.slot]].count(location.octant);
    }
    brick.nearby[o] = static_cast<std::uint32_t>(std::min<std::size_t>(nearby, UINT32_MAX));
    const float targets = active_count(brick, o);
    if (targets > 0 && (targets + pyramid::kListCost) * static_cast<float>(nearby) > rules_.brick_cost)
      brick.refined_octants |= 1 << o;
  }
}

void BrickPyramid::keep_base_level(int index) {
  const auto populated_octants = [&](const Brick& brick) {
    unsigned octants = 0;
    for (int o = 0; o < octants_; ++o) octants |= (brick.nearby[o] > 1 ? 1U : 0U) << o;
    return octants;
  };
  const IndexRange range = level(index);
  std::size_t candidates = 0;
  for (std::size_t b = range.begin; b < range.end; ++b)
    candidates += std::popcount(populated_octants(bricks_[b]));
  if (candidates > rules_.base_bricks) return;
  for (std::size_t b = range.begin; b < range.end; ++b)
    bricks_[b].refined_octants = populated_octants(bricks_[b]);
  ++base_level_;
}

void BrickPyramid::find_kept_octants(Brick& brick) const {
  const Adjacency& adjacent = adjacency(dimensions_);
  int touched = 0;
  for (int slot = 0; slot < slots_; ++slot) {
    if (brick.neighbour[slot] != kNoBrick)
      touched |= adjacent.touching[slot][bricks_[brick.neighbour[slot]].refined_octants];
  }
  for (int o = 0; o < octants_; ++o) brick.kept_octants |= touched & (int{brick.count(o) > 0} << o);
}

bool BrickPyramid::grow(std::span<const Record> bodies, const pyramid::Plan& plan) {
  const IndexRange parents = level(level_count() - 1);
  std::size_t children = 0;
#pragma omp parallel for reduction(+ : children) if (parents.size() > kMinParallelBricks)
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    find_kept_octants(bricks_[b]);
    children += std::popcount(bricks_[b].kept_octants);
  }
  if (children == 0 || bricks_.size() + children > rules_.max_bricks) {
    for (std::size_t b = parents.begin; b < parents.end; ++b)
      bricks_[b].refined_octants = bricks_[b].kept_octants = 0;
    return false;
  }
  for (std::size_t b = parents.begin; b < parents.end; ++b) {
    for (int o = 0; o < octants_; ++o) {
      if (!has_octant(bricks_[b].kept_octants, o)) continue;
      Brick child = new_brick(bricks_[b].bounds[o], bricks_[b].bounds[o + 1]);
      child.parent = static_cast<std::int32_t>(b);
      child.octant = o;
      child.refined = has_octant(bricks_[b].refined_octants, o);
      bricks_[b].child[o] = static_cast<std::int32_t>(bricks_.size());
      bricks_.push_back(child);
    }
  }
  level_starts_.push_back(bricks_.size());
#pragma omp parallel for if (children > kMinParallelBricks)
  for (std::size_t b = parents.end; b < bricks_.size(); ++b) link_neighbours(bricks_[b]);
  open_last_level(bodies, plan);
  return true;
}

void BrickPyramid::link_neighbours(Brick& brick) const {
  const Brick& parent = bricks_[brick.parent];
  for (int slot = 0; slot < slots_; ++slot) {
    const NeighbourLocation location = adjacency(dimensions_).location[brick.octant][slot];
    if (parent.neighbour[location.slot] != kNoBrick)
      brick.neighbour[slot] = bricks_[parent.neighbour[location.slot]].child[location.octant];
  }
}

}  // namespace sombrero::cpu
