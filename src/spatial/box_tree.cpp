#include "spatial/box_tree.h"

#include <algorithm>

namespace sombrero::cpu {
namespace {

/// `low.w` is the smallest w of the contents.
struct Bounds {
  Record low, high;
};

/// `bounds_of(i)` returns the bounds of child i, for `count` children.
template <class BoundsOf>
void fit_level(std::size_t count, BoundsOf&& bounds_of, std::vector<BoxTree::Siblings>& level) {
  constexpr std::size_t kWidth = BoxTree::kWidth;
  level.resize(divide_up(count, kWidth * kWidth));
#pragma omp parallel for if (count > kRecordsWorthThreads)
  for (std::size_t box = 0; box < level.size() * kWidth; ++box) {
    const std::size_t first = box * kWidth;
    Bounds all = first < count ? bounds_of(first) : Bounds{Record(0, 0, 0, 1), Record(0)};
    for (std::size_t i = first + 1; i < std::min(first + kWidth, count); ++i) {
      const Bounds one = bounds_of(i);
      for (int axis = 0; axis < 4; ++axis) {
        all.low[axis] = one.low[axis] < all.low[axis] ? one.low[axis] : all.low[axis];
        all.high[axis] = one.high[axis] > all.high[axis] ? one.high[axis] : all.high[axis];
      }
    }
    BoxTree::Siblings& siblings = level[box / kWidth];
    for (int axis = 0; axis < 3; ++axis) {
      const float centre = (all.low[axis] + all.high[axis]) / 2;
      siblings.centre[axis][box % kWidth] = centre;
      siblings.extent[axis][box % kWidth] =
          first < count ? std::max(all.high[axis] - centre, centre - all.low[axis]) : -HUGE_VALF;
    }
    siblings.inverse_search_radius[box % kWidth] = all.low.w;
  }
}

}  // namespace

void BoxTree::fit(std::span<const Record> points) {
  std::size_t depth = 1;
  for (std::size_t held = kWidth * kWidth; held < points.size(); held *= kWidth) ++depth;
  levels.resize(depth);
  fit_level(
      points.size(),
      [&](std::size_t i) {
        return Bounds{points[i], points[i]};
      },
      levels[0]);
  std::size_t count = points.size();
  for (std::size_t level = 1; level < depth; ++level) {
    const auto bounds_of = [&](std::size_t box) {
      const Siblings& siblings = levels[level - 1][box / kWidth];
      Record centre(0, 0, 0, siblings.inverse_search_radius[box % kWidth]);
      Record extent(0);
      for (int axis = 0; axis < 3; ++axis) {
        centre[axis] = siblings.centre[axis][box % kWidth];
        extent[axis] = siblings.extent[axis][box % kWidth];
      }
      return Bounds{centre - extent, centre + extent};
    };
    count = divide_up(count, kWidth);
    fit_level(count, bounds_of, levels[level]);
  }
}

}  // namespace sombrero::cpu
