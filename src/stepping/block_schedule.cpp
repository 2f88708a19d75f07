#include "stepping/block_schedule.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace sombrero {

BlockSchedule::BlockSchedule(std::size_t count, double length, int deepest)
    : levels_(count), order_(count), active_(count) {
  std::iota(order_.begin(), order_.end(), 0);
  for (int level = 0; level <= deepest; ++level) steps_.push_back(std::ldexp(length, -level));
}

void BlockSchedule::advance() {
  // The others are all shallower than any that was active can have become, so only those need sorting.
  std::array<std::uint32_t, kMostLevels + 1> places{};
  if (std::exchange(has_woken_, false)) active_ = order_.size();
  for (const std::uint32_t row : active()) ++places[levels_[row]];
  const bool are_alike = places[levels_[order_[0]]] == active_;
  scratch_.assign(active().begin(), are_alike ? active().begin() : active().end());
  std::uint32_t deeper = 0;
  for (std::size_t level = steps_.size(); level-- > 0;) {
    const std::uint32_t count = std::exchange(places[level], deeper);
    deeper += count;
  }
  for (const std::uint32_t row : scratch_) order_[places[levels_[row]]++] = row;

  now_ = end_of(order_[0]);
  shallowest_ = kMostLevels - std::countr_zero(static_cast<std::uint64_t>(std::ldexp(now_, kMostLevels)));
  active_ =
      std::ranges::partition_point(order_, [&](std::uint32_t row) { return levels_[row] >= shallowest_; }) -
      order_.begin();
}

}  // namespace sombrero
