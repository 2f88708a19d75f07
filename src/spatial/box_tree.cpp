#include "spatial/box_tree.h"

#include <algorithm>
#include <numeric>

namespace sombrero::cpu {
namespace {

void store_box(std::vector<BoxTree::Siblings>& level, std::size_t box, const BoxTree::Bounds& bounds) {
  constexpr float kRounding = 2e-7F;  // so that rounding never leaves a point outside an enclosing box
  BoxTree::Siblings& siblings = level[box / BoxTree::kWidth];
  const std::size_t k = box % BoxTree::kWidth;
  for (int axis = 0; axis < 3; ++axis) {
    const float low = bounds.low[axis], high = bounds.high[axis];
    siblings.centre[axis][k] = (low + high) / 2;
    siblings.extent[axis][k] = (high - low) / 2 + kRounding * std::max(-low, high);
  }
  siblings.inverse_search_radius[k] = bounds.low.w;
}

/// The unused boxes have an extent of minus infinity, and so enlarge nothing.
BoxTree::Bounds bounds_of(const BoxTree::Siblings& boxes, bool is_periodic) {
  BoxTree::Bounds all{Record(HUGE_VALF), Record(-HUGE_VALF)};
  for (int axis = 0; axis < 3; ++axis) {
    std::array<float, BoxTree::kWidth> centres = boxes.centre[axis];
    if (is_periodic) {
      for (float& centre : centres) centre -= std::floor(centre - boxes.centre[axis][0] + 0.5F);
    }
    float low = HUGE_VALF, high = -HUGE_VALF;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (std::size_t k = 0; k < BoxTree::kWidth; ++k) {
      const float lower = centres[k] - boxes.extent[axis][k], upper = centres[k] + boxes.extent[axis][k];
      low = lower < low ? lower : low;
      high = upper > high ? upper : high;
    }
    all.low[axis] = low;
    all.high[axis] = high;
  }
  all.low.w = std::ranges::min(boxes.inverse_search_radius);
  return all;
}

}  // namespace

void BoxTree::resize(std::size_t leaves, bool is_periodic) {
  is_periodic_ = is_periodic;
  Siblings unused{};
  for (auto& axis : unused.extent) axis.fill(-HUGE_VALF);
  unused.inverse_search_radius.fill(1e18F);
  std::size_t depth = 0;
  for (std::size_t count = leaves; depth == 0 || count > 1; ++depth) {
    count = std::max<std::size_t>(divide_up(count, kWidth), 1);
    levels.resize(std::max(levels.size(), depth + 1));
    levels[depth].resize(count);
    levels[depth].back() = unused;
  }
  levels.resize(depth);
}

void BoxTree::set_leaf(std::size_t leaf, const Bounds& bounds) { store_box(levels[0], leaf, bounds); }

void BoxTree::fit_above(std::vector<std::uint32_t> boxes) {
  for (std::size_t level = 1; level < levels.size(); ++level) {
    for (std::uint32_t& box : boxes) box /= kWidth;
    boxes.erase(std::unique(boxes.begin(), boxes.end()), boxes.end());
    for (const std::uint32_t box : boxes)
      store_box(levels[level], box, bounds_of(levels[level - 1][box], is_periodic_));
  }
}

void BoxTree::fit(std::span<const Record> points) {
  std::vector<std::uint32_t> leaves(divide_up(points.size(), kWidth));
  std::iota(leaves.begin(), leaves.end(), 0);
  resize(leaves.size(), false);
#pragma omp parallel for if (points.size() > kRecordsWorthThreads)
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    Bounds all{points[leaf * kWidth], points[leaf * kWidth]};
    for (std::size_t i = leaf * kWidth; i < std::min((leaf + 1) * kWidth, points.size()); ++i)
      all = {glm::min(all.low, points[i]), glm::max(all.high, points[i])};
    set_leaf(leaf, all);
  }
  fit_above(std::move(leaves));
}

}  // namespace sombrero::cpu
