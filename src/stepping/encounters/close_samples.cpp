// The force of the samples on a black hole, by the neighbour scheme of Ahmad and Cohen (1973). A few close
// samples set the black hole's steps, and only their force is found at each one. That of the rest is
// extrapolated until one of them takes a step.

#include "stepping/encounters/hermite_system.h"

namespace sombrero::encounters {

void HermiteSystem::predict_samples() {
  constexpr std::size_t kWidth = cpu::MovingBodies::kWidth;
  const auto predict_one = [&](std::uint32_t slot) {
    table_.predict({slot / kWidth * kWidth, slot + 1}, schedule_.now(), task_.length);
  };
  bool needs_all = active_.size() * kWidth > samples_.size();
  for (const std::uint32_t source : sample_sources_) {
    std::optional<CloseSamples>& close = nodes_[source].close;
    needs_all = needs_all || (!close && schedule_.is_active(source));
    if (!close || close->is_stale) continue;
    close->is_stale = std::ranges::any_of(active_, [&](std::uint32_t slot) {
      return is_sample(slot) && std::ranges::find(close->slots, slot) == close->slots.end();
    });
  }
  if (needs_all) return table_.predict(samples_, schedule_.now(), task_.length);
  for (const std::uint32_t slot : active_) {
    if (is_sample(slot)) predict_one(slot);
    if (const std::optional<CloseSamples>& close = nodes_[slot].close)
      std::ranges::for_each(close->slots, predict_one);
  }
}

HermiteSystem::Force HermiteSystem::force_of_samples(std::uint32_t slot) const {
  const std::optional<CloseSamples>& close = nodes_[slot].close;
  if (!close) return table_.gravity_on(slot, samples_, rules_.inverse_sample_reach);
  Force sum = close->rest;
  sum.acceleration += (schedule_.now() - close->time) * task_.length * sum.jerk;
  for (const std::uint32_t other : close->slots) sum.add(table_.mass(other), near_force(slot, other));
  return sum;
}

void HermiteSystem::renew_close_samples(std::uint32_t slot) {
  Node& node = nodes_[slot];
  if (node.close && !node.close->is_stale) return;
  if (node.close) {
    // The extrapolation's error has grown from 0, with no slope, so Hermite's corrector integrates it.
    const double span = (schedule_.now() - node.close->time) * task_.length;
    const Force extrapolated = force_of_samples(slot);
    node.close.reset();
    table_.predict(samples_, schedule_.now(), task_.length);
    Force error = node.start.samples = force_of_samples(slot);
    error.add(-1, extrapolated);
    const double share = node.mass_for_samples / table_.mass(slot);
    node.start.bodies.add(share, error);
    cpu::MovingBodies::Motion motion = table_.motion(slot);
    motion.velocity += share * span * (error.acceleration / 2.0 - span / 12 * error.jerk);
    motion.acceleration += share * error.acceleration;
    motion.jerk += share * error.jerk;
    table_.set_motion(slot, schedule_.now(), motion);
  }

  CloseSamples close{.time = schedule_.now()};
  std::size_t count = 0;
  for (const std::uint32_t other : schedule_.deepest_first()) {
    if (!is_sample(other)) continue;
    if (count < close.slots.size()) {
      close.slots[count++] = other;
      continue;
    }
    constexpr double kStepsWorthIt = 4;  // of the black hole, within one of the other samples'
    if (kStepsWorthIt * node.step > std::abs(schedule_.step_of(other))) return;
    // The last force was found before the corrector moved the black hole and its closest samples.
    close.rest = force_of_samples(slot);
    for (const std::uint32_t near : close.slots) close.rest.add(-table_.mass(near), near_force(slot, near));
    node.close = close;
    return;
  }
}

}  // namespace sombrero::encounters
