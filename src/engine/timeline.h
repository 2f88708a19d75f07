#pragma once

#include "engine/checkpoint.h"
#include "engine/interventions.h"

namespace sombrero {

/// Past states to rewind to, within a memory budget. When it is full it drops states, most of all old ones.
class Timeline {
 public:
  /// What a point holds besides the simulation's state.
  struct Bookmark {
    double time = 0;
    std::int64_t steps = 0;
    std::shared_ptr<const RemovedDarkMatter> dark_matter;  // if it had been removed
  };

  explicit Timeline(std::size_t budget_bytes) : budget_(budget_bytes) {}

  void set_budget(std::size_t bytes);
  /// Keeps the present state, replacing any from this step on. A state that exceeds the budget is not kept.
  void keep(Simulation& simulation, Bookmark bookmark);

  void forget_after(std::int64_t steps);

  [[nodiscard]] std::vector<Bookmark> bookmarks() const;
  /// The kept state nearest to this step. There must be one.
  [[nodiscard]] std::pair<Snapshot, Bookmark> recall(std::int64_t steps) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Point {
    Bookmark bookmark;
    Checkpoint state;
  };

  void thin();

  std::size_t budget_;
  std::vector<Point> points_;
};

}  // namespace sombrero
