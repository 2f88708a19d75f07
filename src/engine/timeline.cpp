#include "engine/timeline.h"

#include "engine/simulation_access.h"
#include "particles/columns.h"

namespace sombrero {
namespace {

constexpr std::size_t kMaxPoints = 1000;  // more than a slider has pixels

std::size_t array_bytes(const Store& store) {
  std::size_t bytes = 0;
  for (const Store::Entry& entry : store.entries()) bytes += entry.array->host_bytes().size();
  return bytes;
}

}  // namespace

void Timeline::set_budget(std::size_t bytes) {
  budget_ = bytes;
  thin();
}

void Timeline::keep(Simulation& simulation, Bookmark bookmark) {
  forget_after(bookmark.steps - 1);
  if (simulation.size() * 2 * sizeof(Record) + bytes_of(*simulation.state().columns) > budget_) return;
  Checkpoint state = simulation.checkpoint();
  // In a large run, more points are worth more than the float64 digits of each.
  constexpr std::size_t kFewestExactPoints = 100;
  if (Store& store = state.solver.store; array_bytes(store) * kFewestExactPoints > budget_)
    store.drop_float64();
  points_.push_back({std::move(bookmark), std::move(state)});
  thin();
}

void Timeline::forget_after(std::int64_t steps) {
  while (!points_.empty() && points_.back().bookmark.steps > steps) points_.pop_back();
}

void Timeline::thin() {
  while (points_.size() > kMaxPoints || bytes() > budget_) {
    // Drop the point whose loss leaves the smallest gap for its age. The first and the last are dropped last.
    std::size_t victim = 0;
    double smallest = HUGE_VAL;
    for (std::size_t i = 1; i + 1 < points_.size(); ++i) {
      const auto gap = static_cast<double>(points_[i + 1].bookmark.steps - points_[i - 1].bookmark.steps);
      const double loss = gap / std::sqrt(points_.back().bookmark.steps - points_[i].bookmark.steps);
      if (loss < smallest) std::tie(smallest, victim) = std::pair(loss, i);
    }
    points_.erase(points_.begin() + static_cast<std::ptrdiff_t>(victim));
  }
}

std::vector<Timeline::Bookmark> Timeline::bookmarks() const {
  std::vector<Bookmark> all;
  all.reserve(points_.size());
  for (const Point& point : points_) all.push_back(point.bookmark);
  return all;
}

std::pair<Snapshot, Timeline::Bookmark> Timeline::recall(std::int64_t steps) const {
  const Point& point = *std::ranges::min_element(
      points_, {}, [&](const Point& kept) { return std::abs(kept.bookmark.steps - steps); });
  return {point.state.saved_state(), point.bookmark};
}

std::size_t Timeline::bytes() const {
  std::size_t total = 0;
  const Particles* counted = nullptr;  // neighbouring points usually share their columns
  for (const Point& point : points_) {
    const SolverState& solver = point.state.solver;
    total += array_bytes(solver.store) + std::span(solver.memory).size_bytes() +
             std::span(solver.scene.bodies).size_bytes();
    for (const RigidHalo& halo : point.state.header.halos) total += std::span(halo.table).size_bytes();
    const Particles* const columns = solver.store.columns.get();
    if (std::exchange(counted, columns) != columns) total += bytes_of(*columns);
  }
  return total;
}

}  // namespace sombrero
