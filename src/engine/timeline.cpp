#include "engine/timeline.h"

#include "particles/columns.h"

namespace sombrero {
namespace {

constexpr std::size_t kMostPoints = 1000;  // more than a slider has pixels
constexpr std::size_t kMotionBytes = 2 * sizeof(glm::vec3);

}  // namespace

void Timeline::set_budget(std::size_t bytes) {
  budget_ = bytes;
  thin();
}

void Timeline::keep(Simulation& simulation, Bookmark bookmark) {
  forget_after(bookmark.steps - 1);
  if (simulation.size() * kMotionBytes + bytes_of(*simulation.constant_columns()) > budget_) return;
  const auto copy = [&](const Array& array) {
    const std::span<const Record> records = simulation.read(array);
    return std::vector<glm::vec3>(records.begin(), records.end());
  };
  points_.push_back({std::move(bookmark), simulation.frame(), simulation.present_columns(),
                     simulation.halo_shapes(), copy(simulation.position_records()),
                     copy(simulation.velocity_records()),
                     simulation.scene().cosmology.expands() ? simulation.scale_factor() : 0});
  thin();
}

void Timeline::forget_after(std::int64_t steps) {
  while (!points_.empty() && points_.back().bookmark.steps > steps) points_.pop_back();
}

void Timeline::thin() {
  while (points_.size() > kMostPoints || bytes() > budget_) {
    // The point whose loss leaves the smallest gap for its age goes; the first and the last go last.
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
  const auto position = [&](std::size_t i) { return point.frame.position_of(Record(point.positions[i], 0)); };
  const auto velocity = [&](std::size_t i) { return point.frame.speed * Vec3(point.velocities[i]); };
  Snapshot snapshot{*point.columns, point.halos, point.bookmark.time};
  snapshot.scale_factor = point.scale_factor;
  Particles& particles = snapshot.particles;
  const std::size_t count = particles.size();
  particles.position.resize(count);
  particles.velocity.resize(count);
  for (std::size_t i = 0; i < count; ++i)
    std::tie(particles.position[i], particles.velocity[i]) = std::pair(position(i), velocity(i));
  for (std::size_t h = 0; h < snapshot.halos.size(); ++h) {
    snapshot.halos[h].position = position(count + h);
    snapshot.halos[h].velocity = velocity(count + h);
  }
  return {std::move(snapshot), point.bookmark};
}

std::size_t Timeline::bytes() const {
  std::size_t total = 0;
  const Particles* counted = nullptr;  // neighbouring points mostly share theirs
  for (const Point& point : points_) {
    total += point.positions.size() * kMotionBytes;
    for (const RigidHalo& halo : point.halos) total += halo.table.size() * sizeof(glm::dvec2);
    if (std::exchange(counted, point.columns.get()) != point.columns.get()) total += bytes_of(*point.columns);
  }
  return total;
}

}  // namespace sombrero
