// With y and u a part's position and velocity relative to the cell's centre of mass, after a time t
//   Q(t) = sum m [(y + u t)(y + u t)^T + Q_part(t)] / M.

#include "gravity/tree/moving_trees.h"

#include <atomic>
#include <cfloat>
#include <thread>

#include "gravity/tree/tree_softenings.h"

namespace sombrero::cpu {
namespace {

using namespace quads;

float length2_of(Quad x) { return x[0] * x[0] + x[1] * x[1] + x[2] * x[2]; }

/// Adds the second moments of a point that has this share of the mass.
[[gnu::always_inline]] inline void add_moments(float share, Quad y, Quad u, Polynomial& squares,
                                               Polynomial& products) {
  const Quad weighted_y = share * y, weighted_u = share * u;
  squares[0] += weighted_y * y;
  squares[1] += (weighted_y + weighted_y) * u;
  squares[2] += weighted_u * u;
  products[0] += products_of(weighted_y, y);
  products[1] += products_of(weighted_y, u) + products_of(weighted_u, y);
  products[2] += products_of(weighted_u, u);
}

struct Centre {
  Quad position, velocity;
  float mass, inverse_mass;
};

/// Offsets are taken from the first part, so that the result is exact for equal parts.
template <class PositionOf, class VelocityOf>
[[gnu::always_inline]] inline Centre centre_of(std::size_t count, PositionOf&& position_of,
                                               VelocityOf&& velocity_of) {
  const Quad first_position = quad_of(position_of(0)), first_velocity = quad_of(velocity_of(0));
  Quad position{}, velocity{};
  double mass = position_of(0).w;  // a leaf can hold more coincident particles than a float can count
  for (std::size_t k = 1; k < count; ++k) {
    position += (quad_of(position_of(k)) - first_position) * position_of(k).w;
    velocity += (quad_of(velocity_of(k)) - first_velocity) * position_of(k).w;
    mass += position_of(k).w;
  }
  const float inverse = mass >= FLT_MIN ? 1 / static_cast<float>(mass) : 0;
  return {first_position + position * inverse, first_velocity + velocity * inverse, static_cast<float>(mass),
          inverse};
}

}  // namespace

void MovingTrees::CellPath::set(const Record& new_centre, const Record& new_velocity, Polynomial new_squares,
                                Polynomial new_products, float new_radius, float new_time) {
  new_squares[0][3] = new_radius;
  new_squares[1][3] = 0;
  new_products[0][3] = new_time;
  *this = {new_centre, new_velocity, new_squares, new_products};
}

void MovingTrees::fit_leaf(const Paths& paths, std::size_t index, float time) {
  const Cell& cell = forest_.cells[index];
  const Record* const bodies = &forest_.bodies[cell.begin];
  const std::uint32_t* const slots = &forest_.origins[cell.begin];
  const auto velocity_of = [&](std::size_t k) -> const Record& { return paths.drifts[slots[k]].velocity; };
  const Centre centre = centre_of(
      cell.count, [&](std::size_t k) -> const Record& { return bodies[k]; }, velocity_of);
  Polynomial squares{}, products{};
  Quad low = quad_of(bodies[0]), high = low;
  float radius2 = 0, speed2 = 0;
  for (std::size_t k = 0; k < cell.count; ++k) {
    low = lane_min(low, quad_of(bodies[k]));
    high = lane_max(high, quad_of(bodies[k]));
    if (bodies[k].w == 0) continue;
    const Quad y = quad_of(bodies[k]) - centre.position, u = quad_of(velocity_of(k)) - centre.velocity;
    add_moments(bodies[k].w * centre.inverse_mass, y, u, squares, products);
    radius2 = std::max(radius2, length2_of(y));
    speed2 = std::max(speed2, length2_of(u));
  }
  forest_.boxes[index] = {vector_of(low), vector_of(high)};
  cell_paths_[index].set({vector_of(centre.position), centre.mass},
                         {vector_of(centre.velocity), std::sqrt(speed2)}, squares, products,
                         std::sqrt(radius2), time);
}

void MovingTrees::fit_parent(std::size_t index) {
  const Cell& cell = forest_.cells[index];
  const CellPath* const children = &cell_paths_[cell.first_child];
  const Box* const boxes = &forest_.boxes[cell.first_child];
  const Centre centre = centre_of(
      cell.children, [&](std::size_t k) -> const Record& { return children[k].centre; },
      [&](std::size_t k) -> const Record& { return children[k].velocity; });
  Polynomial squares{}, products{};
  Box whole = boxes[0];
  float radius = 0, speed = 0;
  for (std::size_t k = 0; k < cell.children; ++k) {
    const CellPath& child = children[k];
    whole = {glm::min(whole.low, boxes[k].low), glm::max(whole.high, boxes[k].high)};
    if (child.centre.w == 0) continue;
    const float share = child.centre.w * centre.inverse_mass;
    const Quad y = quad_of(child.centre) - centre.position, u = quad_of(child.velocity) - centre.velocity;
    add_moments(share, y, u, squares, products);
#pragma GCC unroll 3
    for (int n = 0; n < 3; ++n) {
      squares[n] += share * child.squares[n];
      products[n] += share * child.products[n];
    }
    radius = std::max(radius, std::min(std::sqrt(length2_of(y)) + child.radius(),
                                       glm::length(boxes[k].extent_from(vector_of(centre.position)))));
    speed = std::max(speed, std::sqrt(length2_of(u)) + child.velocity.w);
  }
  forest_.boxes[index] = whole;
  cell_paths_[index].set({vector_of(centre.position), centre.mass}, {vector_of(centre.velocity), speed},
                         squares, products, radius, children[0].time());
}

// The spread of softenings only estimates an error, so it is not moved.
void MovingTrees::fit(const Paths& paths, std::size_t index, float time) {
  forest_.cells[index].children == 0 ? fit_leaf(paths, index, time) : fit_parent(index);
  if (forest_.spreads.empty()) return;
  CellPath& path = cell_paths_[index];
  const EffectiveSize size = summarise_softenings(forest_, index, path.radius(),
                                                  [&](std::size_t k) { return cell_paths_[k].centre; });
  path.squares[0][3] = size.radius;
  path.squares[1][3] = size.added_trace;
}

bool MovingTrees::add(const Paths& paths, const Forest::Tree& tree) {
  grow_keeping(cell_paths_, tree.cells.begin, tree.cells.end);
  grow_keeping(stamps_, tree.cells.begin, tree.cells.end);
  std::atomic<bool> can_move = true;
  const auto fit_cells = [&](IndexRange range) {
    for (std::size_t index = range.end; index-- > range.begin;) {
      const Cell& cell = forest_.cells[index];
      stamps_[index] = 0;
      fit(paths, index, paths.now);
      // A walk can sum no more than kLeafSize particles of a leaf one by one.
      if (cell.children == 0 && cell.count > kLeafSize && cell_paths_[index].velocity.w != 0)
        can_move = false;
    }
  };
#pragma omp parallel for schedule(dynamic) if (tree.subtrees.size() > 1)
  for (const IndexRange& range : tree.subtrees) fit_cells(range);
  fit_cells({tree.cells.begin, tree.subtrees[0].begin});
  return can_move;
}

bool MovingTrees::remove(const Paths& paths, std::size_t tree, std::uint32_t body) {
  std::vector<std::size_t> ancestors;
  std::size_t index = forest_.trees[tree].cells.begin;
  while (forest_.cells[index].children > 0) {
    ancestors.push_back(index);
    index = forest_.cells[index].first_child;
    while (body >= forest_.cells[index].begin + forest_.cells[index].count) ++index;
  }
  const Cell& leaf = forest_.cells[index];
  if (leaf.count > kLeafSize) return false;
  forest_.bodies[body].w = 0;
  // A walk may have moved the leaf's bodies since the tree was built.
  const float time = cell_paths_[index].time();
  move_bodies(paths, leaf, time);
  fit(paths, index, time);
  for (std::size_t k = ancestors.size(); k-- > 0;) fit(paths, ancestors[k], time);
  return true;
}

void MovingTrees::move_to(const Paths& paths) {
  paths_ = &paths;
  stamp_ += 2;
  cell_count_ = forest_.trees.empty() ? 0 : forest_.trees.back().cells.end;
  for (const Forest::Tree& tree : forest_.trees) move(tree.cells.begin);
}

void MovingTrees::move_bodies(const Paths& paths, const Cell& leaf, float time) {
  for (std::size_t i = leaf.begin; i < leaf.begin + leaf.count; ++i)
    forest_.bodies[i] = body_at(paths, i, time);
}

void MovingTrees::move(std::size_t index) {
  const CellPath& path = cell_paths_[index];
  const float age = paths_->length * (paths_->now - path.time());
  Cell& cell = forest_.cells[index];
  cell.centre = {vector_of(quad_of(path.centre) + age * quad_of(path.velocity)), path.centre.w};
  cell.radius = path.radius() + std::abs(age) * path.velocity.w;
  cell.squares = vector_of(path.squares[0] + age * (path.squares[1] + age * path.squares[2]));
  cell.products = vector_of(path.products[0] + age * (path.products[1] + age * path.products[2]));
  cell.trace = std::abs(cell.squares.x + cell.squares.y + cell.squares.z) + path.added_trace();
}

void MovingTrees::open(std::uint32_t index) {
  const std::atomic_ref<std::uint64_t> stamp(stamps_[index]);
  std::uint64_t seen = stamp.load(std::memory_order_acquire);
  if (seen == stamp_) return;
  if (seen == stamp_ - 1 || !stamp.compare_exchange_strong(seen, stamp_ - 1)) {
    while (stamp.load(std::memory_order_acquire) != stamp_) std::this_thread::yield();
    return;
  }
  const Cell& cell = forest_.cells[index];
  for (std::size_t k = 0; k < cell.children; ++k) move(cell.first_child + k);
  if (cell.children == 0) move_bodies(*paths_, cell, paths_->now);
  stamp.store(stamp_, std::memory_order_release);
}

}  // namespace sombrero::cpu
