#include "stepping/block_schedule.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace sombrero {

void BlockSchedule::restart(std::size_t count, double length, int deepest) {
  levels_.assign(count, 0);
  order_.resize(count);
  std::iota(order_.begin(), order_.end(), 0);
  steps_.assign(deepest + 1, length);
  for (int level = 1; level <= deepest; ++level) steps_[level] = steps_[level - 1] / 2;
  active_ = count;
  now_ = shallowest_ = 0;
  has_woken_ = false;
}

void BlockSchedule::advance() {
  if (steps_.size() == 1) {
    now_ = 1;
    return;
  }
  // Inactive particles are shallower than any level that an active one can have chosen, so they stay sorted.
  std::array<std::uint32_t, kMaxLevel + 1> offsets{};
  if (std::exchange(has_woken_, false)) active_ = order_.size();
  for (const std::uint32_t i : active()) ++offsets[levels_[i]];
  const bool share_a_level = offsets[levels_[order_[0]]] == active_;
  scratch_.assign(active().begin(), share_a_level ? active().begin() : active().end());
  std::uint32_t deeper = 0;
  for (std::size_t level = steps_.size(); level-- > 0;) {
    const std::uint32_t count = std::exchange(offsets[level], deeper);
    deeper += count;
  }
  for (const std::uint32_t i : scratch_) order_[offsets[levels_[i]]++] = i;

  now_ = end_of(order_[0]);
  shallowest_ = kMaxLevel - std::countr_zero(static_cast<std::uint64_t>(std::ldexp(now_, kMaxLevel)));
  active_ = std::ranges::partition_point(order_, [&](std::uint32_t i) { return levels_[i] >= shallowest_; }) -
            order_.begin();
}

}  // namespace sombrero
