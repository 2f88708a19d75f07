#include "stepping/block_schedule.h"

#include <algorithm>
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
  ends_ = {static_cast<std::uint32_t>(count)};
  positions_.clear();
  woken_.clear();
}

void BlockSchedule::wake(std::uint32_t i, double wanted) {
  const int from = levels_[i];
  while (levels_[i] + 1U < steps_.size() && std::abs(step_of(i)) > wanted) ++levels_[i];
  if (levels_[i] == from) return;
  if (positions_.empty()) {
    positions_.resize(order_.size());
    for (std::uint32_t k = 0; k < order_.size(); ++k) positions_[order_[k]] = k;
  }
  if (positions_[i] >= active_) woken_.push_back({i, from, levels_[i]});
}

void BlockSchedule::advance() {
  if (steps_.size() == 1) {
    now_ = 1;
    return;
  }
  sort_active();
  move_woken();
  now_ = end_of(order_[0]);
  shallowest_ = kMaxLevel - std::countr_zero(static_cast<std::uint64_t>(std::ldexp(now_, kMaxLevel)));
  active_ = ends_[shallowest_];
}

// Inactive particles are shallower than any level that an active one can have chosen, so they stay sorted.
void BlockSchedule::sort_active() {
  std::array<std::uint32_t, kMaxLevel + 1> offsets{};
  for (const std::uint32_t i : active()) ++offsets[levels_[i]];
  const bool share_a_level = offsets[levels_[order_[0]]] == active_;
  for (int level = static_cast<int>(steps_.size()) - 1; level >= shallowest_; --level)
    ends_[level] = ends_[level + 1] + std::exchange(offsets[level], ends_[level + 1]);
  if (share_a_level) return;
  scratch_.assign(active().begin(), active().end());
  for (const std::uint32_t i : scratch_) order_[offsets[levels_[i]]++] = i;
  for (std::uint32_t k = 0; k < active_ && !positions_.empty(); ++k) positions_[order_[k]] = k;
}

// A particle moves one level deeper by changing places with the first of its level, which then starts later.
void BlockSchedule::move_woken() {
  for (const auto [particle, from, to] : woken_) {
    for (int level = from; level < to; ++level) {
      const std::uint32_t other = order_[ends_[level + 1]++];
      std::swap(order_[positions_[particle]], order_[positions_[other]]);
      std::swap(positions_[particle], positions_[other]);
    }
  }
  woken_.clear();
}

}  // namespace sombrero
