#include "gravity/tree/level_trees.h"

#include <array>
#include <utility>

namespace sombrero::cpu {

void LevelTrees::clear() {
  levels_.clear();
  forest_.trees.clear();
  woken_seen_ = 0;
}

// The forest is a stack, so the levels after an invalid one go too. They have shorter steps.
template <class IsValid>
void LevelTrees::keep_while(const Paths& paths, IsValid&& is_valid) {
  std::size_t kept = 0;
  while (kept < std::min(levels_.size(), paths.inactive.size()) &&
         is_valid(levels_[kept], paths.inactive[kept]))
    ++kept;
  levels_.resize(kept);
  forest_.trees.resize(kept == 0 ? 0 : levels_.back().end_tree);
}

bool LevelTrees::update(const Paths& paths, std::span<Record> scratch) {
  keep_while(paths, [](const Level& built, const Paths::Level& now) {
    return built.number == now.number && built.end == now.end;
  });
  for (; woken_seen_ < paths.woken.size(); ++woken_seen_) remove(paths, paths.woken[woken_seen_]);
  // A level that has gained a woken particle now has more members than its trees.
  keep_while(paths,
             [](const Level& built, const Paths::Level& now) { return built.members == now.slots.size(); });
  for (const Paths::Level& level : std::span(paths.inactive).subspan(levels_.size())) {
    if (!add(paths, level, scratch)) return false;
  }
  moving_.move_to(paths);
  return true;
}

void LevelTrees::remove(const Paths& paths, std::uint32_t slot) {
  if (forest_.trees.empty()) return;
  const std::uint32_t body = std::exchange(body_of_slot_[slot], UINT32_MAX);
  if (body >= forest_.trees.back().bodies.end || forest_.origins[body] != slot) return;
  std::size_t tree = 0, level = 0;
  while (body >= forest_.trees[tree].bodies.end) ++tree;
  while (tree >= levels_[level].end_tree) ++level;
  if (far_images_ != nullptr) {
    forest_.bodies[body] = moving_.body_at(paths, body, levels_[level].start);
    std::array<Record, 1> scratch{};
    change_moments(paths, {body, body + std::size_t{1}}, -1, scratch, levels_[level]);
  }
  std::size_t& members = levels_[level].members;
  members = members != kInvalid && moving_.remove(paths, tree, body) ? members - 1 : kInvalid;
}

bool LevelTrees::add(const Paths& paths, const Paths::Level& level, std::span<Record> scratch) {
  const std::size_t first = forest_.trees.size();
  if (!builder_.add_slots(level.slots, paths, scratch)) return false;
  levels_.push_back({level.number, level.end, level.slots.size(), forest_.trees.size(), paths.now});
  body_of_slot_.resize(paths.wakeable, UINT32_MAX);
  for (const Forest::Tree& tree : std::span(forest_.trees).subspan(first)) {
    // Over a longer move, the moments would not be linear in time, and images would come too near.
    constexpr float kLongestMove = 0.02F;
    if (!moving_.add(paths, tree) ||
        (far_images_ != nullptr &&
         change_moments(paths, tree.bodies, 1, scratch, levels_.back()) > kLongestMove))
      levels_.back().members = kInvalid;
    for (std::size_t body = tree.bodies.begin; body < tree.bodies.end && paths.wakeable > 0; ++body) {
      if (const std::uint32_t slot = forest_.origins[body]; slot < paths.wakeable) body_of_slot_[slot] = body;
    }
  }
  return true;
}

float LevelTrees::change_moments(const Paths& paths, IndexRange bodies, double sign,
                                 std::span<Record> scratch, Level& level) const {
  level.moments.resize(2);
  const auto change = [&](FarImages::Moments& moments, std::span<const Record> positions) {
    const FarImages::Moments part = far_images_->moments_of(positions);
    for (std::size_t n = 0; n < part.size(); ++n) moments[n] += sign * part[n];
  };
  change(level.moments[0], std::span(forest_.bodies).subspan(bodies.begin, bodies.size()));
  const float duration = paths.length * (static_cast<float>(level.end) - level.start);
  float longest = 0;
#pragma omp parallel for reduction(max : longest) if (bodies.size() > kRecordsWorthThreads)
  for (std::size_t i = bodies.begin; i < bodies.end; ++i) {
    const glm::vec3 move = duration * glm::vec3(paths.drifts[forest_.origins[i]].velocity);
    scratch[i - bodies.begin] = forest_.bodies[i] + Record(move, 0);
    longest = std::max(longest, glm::dot(move, move));
  }
  change(level.moments[1], scratch.first(bodies.size()));
  return std::sqrt(longest);
}

void LevelTrees::add_moments(const Paths& paths, FarImages::Moments& moments) const {
  for (const Level& level : levels_) {
    const double weight = (paths.now - level.start) / (level.end - level.start);
    for (std::size_t n = 0; n < moments.size() && !level.moments.empty(); ++n)
      moments[n] +=
          level.moments[0][n] + (weight > 0 ? weight * (level.moments[1][n] - level.moments[0][n]) : 0);
  }
}

}  // namespace sombrero::cpu
