// Between two observations of a particle, at x0 and x1 and a time h apart, the work per unit mass is
//   Phi(x, t + h) - Phi(x, t) - drag |x1 - x0|^2 / h,   with x = (x0 + x1) / 2.
// Both terms are of second order in h, as leapfrog is.

#include "physics/work_meter.h"

#include <map>

namespace sombrero {

std::vector<std::size_t> followed_massless(std::span<const double> masses) {
  constexpr std::size_t kMaxCount = 4096;
  const std::size_t stride = std::max<std::size_t>(
      1, divide_up(static_cast<std::size_t>(std::ranges::count(masses, 0.0)), kMaxCount));
  std::vector<std::size_t> rows;
  for (std::size_t i = 0, seen = 0; i < masses.size(); ++i) {
    if (masses[i] == 0 && seen++ % stride == 0) rows.push_back(i);
  }
  return rows;
}

WorkMeter::WorkMeter(const Scene& scene, HostForces& potentials, ArrayOps& arrays, const Frame& frame,
                     std::span<const RigidHalo> halos)
    : potentials_(potentials),
      arrays_(arrays),
      frame_(frame),
      has_supplied_field_(scene.external != nullptr),
      potentials_change_(potentials.hosts().depends_on_time()) {
  for (const RigidHalo& halo : halos) halo_masses_.push_back(halo.mass);
}

void WorkMeter::choose_tracks(const Step& step) {
  std::vector<glm::dvec2> weights;
  for (const double mass : step.masses) weights.emplace_back(mass, 0);
  for (const double mass : halo_masses_) weights.emplace_back(mass, 0);
  const std::vector<std::size_t> massless = followed_massless(step.masses);
  for (const std::size_t row : massless) weights[row].y = 1 / static_cast<double>(massless.size());
  if (step.positions->host_records().empty()) {
    on_device_ = make_device_work(potentials_, arrays_, weights, frame_.periodic);
    return;
  }
  track_of_.assign(weights.size(), kUntracked);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] == glm::dvec2(0)) continue;
    track_of_[row] = tracks_.size();
    rows_.push_back(row);
    tracks_.push_back({weights[row]});
  }
}

// A program's field does not say whether it depends on time, and each call to it may be slow.
void WorkMeter::probe_for_changes(const Step& step) {
  constexpr std::int64_t kStepsBetweenProbes = 8;
  constexpr std::size_t kProbes = 16;
  const Hosts& all = potentials_.hosts();
  if (potentials_change_ || !has_supplied_field_ || steps_++ % kStepsBetweenProbes != 0) return;
  std::vector<Vec3> probes;
  const std::span<const Record> bodies = step.positions->host_records();
  for (std::size_t i = 0; i < bodies.size(); i += divide_up(bodies.size(), kProbes))
    probes.emplace_back(bodies[i]);
  const double end = step.time + step.length;
  potentials_change_ = std::ranges::any_of(all.changes_at(probes, constant_until_.value_or(step.time), end),
                                           [](double change) { return change != 0; });
  if (!potentials_change_) constant_until_ = end;
}

void WorkMeter::begin(const Step& step) {
  if (std::exchange(is_running_, false) && on_device_) on_device_->take_sums();  // of a step that failed
  sums_ = {0, 0};
  probe_for_changes(step);
  if (!potentials_change_ && step.drag == 0) return;
  if (track_of_.empty() && !on_device_) choose_tracks(step);
  const std::span<const Record> bodies = step.positions->host_records();
  for (std::size_t k = 0; k < tracks_.size(); ++k)
    tracks_[k] = {tracks_[k].weights, bodies[rows_[k]], step.time};
  if (!bodies.empty()) first_free_bodies_.assign(bodies.end() - std::ssize(halo_masses_), bodies.end());
  first_time_ = step.time;
  drag_ = 0;
  if (potentials_change_ && constant_until_) {
    // The change since the last probe is counted as if the bodies had been at their present positions.
    for (Track& track : tracks_) track.time = *constant_until_;
    constant_until_.reset();
    follow(
        rows_, [&](std::uint32_t row) { return tracks_[track_of_[row]].position; }, step.time);
  }
  drag_ = step.drag;
  last_time_ = step.time;
  last_positions_ = step.positions;
  is_in_parts_ = step.is_in_parts;
  is_running_ = true;
}

void WorkMeter::add_to(Array& /*forces*/, const ForceRequest& request, Progress& /*progress*/) {
  if (!is_running_ || !is_in_parts_ || !request.targets.empty()) return;
  if (request.on_device != nullptr) {
    last_positions_ = nullptr;
    return on_device_->add_active(request, drag_);
  }
  const std::span<const Record> bodies = request.sources->host_records();
  if (request.active.empty() || bodies.empty()) return follow_all(request.sources, request.time);
  follow(
      request.active, [&](std::uint32_t row) { return Vec3(bodies[row]); }, request.time);
}

void WorkMeter::follow(std::span<const std::uint32_t> rows,
                       const std::function<Vec3(std::uint32_t)>& position_of, double time) {
  struct Batch {
    std::vector<Vec3> midpoints;
    std::vector<float> softenings;
    std::vector<glm::dvec2> weights;
  };
  // A free host has a batch of its own, since it feels only its share of the others' fields.
  std::map<std::pair<double, std::optional<std::size_t>>, Batch> batches;
  const std::size_t particles = track_of_.size() - halo_masses_.size();
  for (const std::uint32_t row : rows) {
    if (track_of_[row] == kUntracked) continue;
    Track& track = tracks_[track_of_[row]];
    const Vec3 position = position_of(row);
    const Vec3 shift =
        nearest_image(position - std::exchange(track.position, position), frame_.periodic ? 1 : 0);
    const double start = std::exchange(track.time, time);
    if (start == time || !std::isfinite(glm::dot(shift, shift))) continue;
    sums_ -= track.weights * (drag_ * glm::dot(shift, shift) / (time - start));
    if (!potentials_change_) continue;
    Batch& batch = batches[{start, row < particles ? std::nullopt : std::optional(row - particles)}];
    batch.midpoints.push_back(position - shift / 2.0);
    batch.softenings.push_back(static_cast<float>(potentials_.softenings()[row]));
    batch.weights.push_back(track.weights);
  }
  for (const auto& [key, batch] : batches) {
    const double start = key.first;
    // The free hosts at the middle of these steps, from their mean velocities in this interval.
    std::vector<Record> free_bodies = first_free_bodies_;
    for (std::size_t h = 0; h < free_bodies.size() && time != first_time_; ++h) {
      const double fraction = ((start + time) / 2 - first_time_) / (time - first_time_);
      free_bodies[h] = Record(glm::mix(Vec3(free_bodies[h]), position_of(particles + h), fraction), 0);
    }
    const std::vector<double> changes = potentials_.hosts().changes_at(
        batch.midpoints, start, time, {batch.softenings}, free_bodies, key.second);
    for (std::size_t k = 0; k < changes.size(); ++k) sums_ += batch.weights[k] * changes[k];
  }
}

void WorkMeter::follow_all(const Array& positions, double time) {
  if (positions == last_positions_ || !last_positions_) return;
  if (on_device_) {
    on_device_->add_between(last_positions_, positions, last_time_, time, drag_);
  } else {
    const std::span<const Record> bodies = positions->host_records();
    follow(
        rows_, [&](std::uint32_t row) { return Vec3(bodies[row]); }, time);
  }
  last_positions_ = positions;
  last_time_ = time;
}

void WorkMeter::finish(Store& state, double time) {
  if (!std::exchange(is_running_, false)) return;
  follow_all(state.positions(), time);
  last_positions_ = nullptr;
  const double unit = square(frame_.speed);
  if (on_device_)
    state.late_work.emplace_back([sums = on_device_->take_sums(), unit] { return sums() * unit; });
  state.work += sums_.x * unit;
  state.massless_work += sums_.y * unit;
}

}  // namespace sombrero
