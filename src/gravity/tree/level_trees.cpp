#include "gravity/tree/level_trees.h"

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
  std::size_t& members = levels_[level].members;
  members = members != kInvalid && moving_.remove(paths, tree, body) ? members - 1 : kInvalid;
}

bool LevelTrees::add(const Paths& paths, const Paths::Level& level, std::span<Record> scratch) {
  const std::size_t first = forest_.trees.size();
  if (!builder_.add_slots(level.slots, paths, scratch)) return false;
  levels_.push_back({level.number, level.end, level.slots.size(), forest_.trees.size()});
  body_of_slot_.resize(paths.wakeable, UINT32_MAX);
  for (const Forest::Tree& tree : std::span(forest_.trees).subspan(first)) {
    if (!moving_.add(paths, tree)) levels_.back().members = kInvalid;
    for (std::size_t body = tree.bodies.begin; body < tree.bodies.end && paths.wakeable > 0; ++body) {
      if (const std::uint32_t slot = forest_.origins[body]; slot < paths.wakeable) body_of_slot_[slot] = body;
    }
  }
  return true;
}

}  // namespace sombrero::cpu
