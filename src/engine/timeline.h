#pragma once

#include "engine/interventions.h"

namespace sombrero {

/// Past states to go back to, within a memory budget. When it is full it thins out, the distant past most.
class Timeline {
 public:
  /// What a point holds beside the particles.
  struct Bookmark {
    double time = 0;
    std::int64_t steps = 0;
    std::shared_ptr<const RemovedDarkMatter> dark_matter;  // while it was taken out
  };

  explicit Timeline(std::size_t budget_bytes) : budget_(budget_bytes) {}

  void set_budget(std::size_t bytes);
  /// Keeps the present state, in place of any from this step on. One too large for the budget is not kept.
  void keep(Simulation& simulation, Bookmark bookmark);

  void forget_after(std::int64_t steps);

  [[nodiscard]] std::vector<Bookmark> bookmarks() const;
  /// The kept state nearest to this step. There must be one.
  [[nodiscard]] std::pair<Snapshot, Bookmark> recall(std::int64_t steps) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Point {
    Bookmark bookmark;
    Frame frame;
    std::shared_ptr<const Particles> columns;  // the constant ones
    std::vector<RigidHalo> halos;
    std::vector<glm::vec3> positions, velocities;  // in the frame's units, rigid halos last
    double scale_factor;
  };

  void thin();

  std::size_t budget_;
  std::vector<Point> points_;
};

}  // namespace sombrero
