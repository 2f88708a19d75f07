#include "stepping/encounters/split_system.h"

#include <omp.h>

#include <atomic>
#include <numeric>

#include "compute/cpu/chunks.h"
#include "gravity/force_setup.h"
#include "numerics/quantile.h"
#include "physics/run_context.h"

namespace sombrero::encounters {
namespace {

constexpr std::uint32_t kEnd = UINT32_MAX;
/// Bodies within this fraction of their reach share a point, even if they are not a binary.
constexpr double kJoined = changeover::kInner / 4;
constexpr std::size_t kBodiesPerChunk = 256;

/// The medians of some bodies' positions and velocities.
Group::Centre median_motion(std::span<const EncounterBody> bodies) {
  Group::Centre centre;
  std::vector<double> values;
  const auto median = [&](auto&& value_of) {
    values.clear();
    for (std::size_t i = 0; i < bodies.size(); i += divide_up<std::size_t>(bodies.size(), 255))
      values.push_back(value_of(bodies[i]));
    return quantile(values, 0.5);
  };
  for (int axis = 0; axis < 3; ++axis) {
    centre.position[axis] = median([&](const EncounterBody& body) { return body.position[axis]; });
    centre.velocity[axis] = median([&](const EncounterBody& body) { return body.velocity[axis]; });
  }
  return centre;
}

void shift_bodies(std::span<EncounterBody> bodies, const Vec3& position, const Vec3& velocity) {
  for (EncounterBody& body : bodies) {
    body.position += position;
    body.velocity += velocity;
  }
}

/// The acceleration towards a unit mass at this offset, and in w its potential.
glm::dvec4 newtonian_field(const Vec3& offset) {
  const double r = glm::length(offset);
  return r > 0 ? glm::dvec4(offset / (r * r), -1) / r : glm::dvec4(0);
}

}  // namespace

void SplitSystem::Chains::reset(std::size_t count) {
  parent.resize(count);
  std::iota(parent.begin(), parent.end(), 0);
}

std::uint32_t SplitSystem::Chains::root_of(std::uint32_t i) {
  while (parent[i] != i) i = parent[i] = parent[parent[i]];
  return i;
}

void SplitSystem::Chains::join(std::uint32_t i, std::uint32_t j) {
  const std::uint32_t first = root_of(i), second = root_of(j);
  parent[std::max(first, second)] = std::min(first, second);
}

void SplitSystem::Chains::list() {
  next.assign(parent.size(), kEnd);
  for (std::uint32_t i = parent.size(); i-- > 0;) {
    if (parent[i] != i) next[i] = std::exchange(next[root_of(i)], i);
  }
}

SplitSystem::SplitSystem(const MethodDescriptor& method, ForceSetup settings)
    : method_(method), settings_(std::move(settings)) {
  settings_.softenings = nullptr;
  settings_.law.softening = 0;
  settings_.galaxies.clear();
  settings_.galaxy_of = nullptr;
  settings_.max_coordinate = 1;
}

// A binary's period can be far below the step. Kicks would sample the far tide at random phases and heat it,
// whereas the true tide does no work over an orbit.
bool SplitSystem::are_joined(const EncounterBody& first, const EncounterBody& second) const {
  const double inverse_reach = std::max(first.inverse_reach, second.inverse_reach);
  const double distance = glm::distance(first.position, second.position) * inverse_reach;
  if (distance >= changeover::kInner || first.is_absorbed() || second.is_absorbed()) return false;
  return distance < kJoined || RelativeOrbit(first, second).apocentre() * inverse_reach < changeover::kInner;
}

Group::Centre SplitSystem::begin(std::span<EncounterBody> bodies, std::size_t samples) {
  bodies_ = bodies;
  real_ = bodies.first(bodies.size() - samples);
  const Group::Centre centre = median_motion(real_);
  shift_bodies(bodies, -centre.position, -centre.velocity);
  solver_ = nullptr;
  mass_unit_ = 0;
  double greatest_inverse_reach = 0;
  spheres_.resize(real_.size());
  for (std::size_t i = 0; i < real_.size(); ++i) {
    mass_unit_ += real_[i].mass;
    greatest_inverse_reach = std::max(greatest_inverse_reach, real_[i].inverse_reach);
    spheres_[i] = Record(real_[i].position, changeover::kInner / real_[i].inverse_reach);
  }
  if (mass_unit_ == 0) mass_unit_ = 1;
  least_reach_ = 1 / greatest_inverse_reach;
  length_unit_ = std::exp2(std::round(std::log2(std::cbrt(real_.size()) * least_reach_)));
  joined_ = search_.find(spheres_,
                         [&](std::uint32_t i, std::uint32_t j) { return are_joined(real_[i], real_[j]); });
  workers_.resize(omp_get_max_threads());
  return centre;
}

void SplitSystem::make_points() {
  chains_.reset(bodies_.size());
  for (const auto& [i, j] : joined_) chains_.join(i, j);
  chains_.list();
  points_.clear();
  point_of_.resize(real_.size());
  for (std::uint32_t i = 0; i < real_.size(); ++i) {
    const EncounterBody& first = real_[i];
    if (first.is_absorbed()) point_of_[i] = 0;
    if (chains_.parent[i] != i || first.is_absorbed()) continue;
    point_of_[i] = points_.size();
    Point& point =
        points_.emplace_back(Point{first.position, first.velocity, first.mass, first.inverse_reach, 0, i});
    for (std::uint32_t j = chains_.next[i]; j != kEnd; j = chains_.next[j]) {
      const EncounterBody& body = real_[j];
      point_of_[j] = point_of_[i];
      point.mass += body.mass;
      const double share = point.mass > 0 ? body.mass / point.mass : 0;
      point.position += share * (body.position - point.position);
      point.velocity += share * (body.velocity - point.velocity);
      point.inverse_reach = std::min(point.inverse_reach, body.inverse_reach);
      // The speed that is left where the pair's near force begins to fade.
      const RelativeOrbit orbit(first, body);
      const double escape2 =
          glm::dot(orbit.v, orbit.v) -
          2 * orbit.mass * (1 / glm::length(orbit.x) - point.inverse_reach / changeover::kInner);
      if (escape2 > 0) point.speed_of_members = std::max(point.speed_of_members, std::sqrt(escape2));
    }
  }
}

// The count is rounded up with massless copies, so that the solver seldom has to be made again.
void SplitSystem::solve(Progress& progress) {
  constexpr std::size_t kPadding = 64;
  const bool suits =
      solver_ && records_.size() >= points_.size() && records_.size() < points_.size() + 3 * kPadding;
  if (!suits) records_.resize(points_.size() + kPadding);
  bool is_finite = true;
#pragma omp parallel for reduction(&& : is_finite) if (points_.size() > kRecordsWorthThreads)
  for (std::size_t p = 0; p < points_.size(); ++p) {
    records_[p] = Record(points_[p].position / length_unit_, points_[p].mass / mass_unit_);
    is_finite = is_finite && std::isfinite(records_[p].x + records_[p].y + records_[p].z);
  }
  if (!is_finite) throw NonFiniteState();
  for (std::size_t p = points_.size(); p < records_.size(); ++p)
    records_[p] = {glm::vec3(records_[p % points_.size()]) * 1.01F + 1e-3F * glm::vec3(1, 1, 0), 0};
  if (!suits) {
    ForceSetup setup = derive_force_setup(settings_, records_, std::identity());
    // A point's index changes from one step to the next, so none can be listed as heavy.
    setup.heavy_bodies.clear();
    setup.heavy_mass = 0;
    setup.lightest_heavy_body = HUGE_VALF;
    solver_ = method_.on_cpu(setup);
    forces_.resize(records_.size());
  }
  Progress inner([&] { progress.report(progress.fraction()); });
  solver_->solve(records_, forces_, inner);
}

void SplitSystem::find_far_forces(double step, Progress& progress) {
  // Orbits curve during a step, so a straight path that comes this near, in reaches, makes a link.
  constexpr double kMargin = 1.05;
  make_points();
  solve(progress);
  const glm::dvec4 unit(Vec3(mass_unit_ / square(length_unit_)), mass_unit_ / length_unit_);
  far_.resize(points_.size());
  spheres_.resize(points_.size());
#pragma omp parallel for if (points_.size() > kRecordsWorthThreads)
  for (std::size_t p = 0; p < points_.size(); ++p) {
    const Point& point = points_[p];
    far_[p] = unit * glm::dvec4(forces_[p]);
    // A pair's reach is the larger of its two, and the other sphere has at least half of the least one.
    const double travel = std::abs(step) * (glm::length(point.velocity) / 2 + point.speed_of_members);
    spheres_[p] = Record(point.position + step / 2 * point.velocity,
                         kMargin * (1 / point.inverse_reach - least_reach_ / 2) + travel);
  }
  links_ = search_.find(spheres_, [&](std::uint32_t p, std::uint32_t q) {
    const Point &first = points_[p], &second = points_[q];
    const Vec3 offset = second.position - first.position, move = step * (second.velocity - first.velocity);
    const double move2 = glm::dot(move, move);
    const double when = move2 > 0 ? std::clamp(-glm::dot(offset, move) / move2, 0.0, 1.0) : 0;
    return glm::length(offset + when * move) <
           kMargin / std::min(first.inverse_reach, second.inverse_reach) +
               std::abs(step) * (first.speed_of_members + second.speed_of_members);
  });

  // For a near pair, the solver's term is taken out as it was computed, from the rounded positions.
  for (const auto& [p, q] : links_) {
    const Point &first = points_[p], &second = points_[q];
    const Vec3 offset = second.position - first.position;
    const double share =
        changeover::share(glm::length(offset) * std::min(first.inverse_reach, second.inverse_reach));
    if (share == 0) continue;
    const glm::dvec4 change = newtonian_field(offset) * glm::dvec4(Vec3(1 - share), 1) -
                              newtonian_field(length_unit_ * (Vec3(records_[q]) - Vec3(records_[p])));
    far_[p] += second.mass * change;
    far_[q] += first.mass * glm::dvec4(-Vec3(change), change.w);
  }
}

double SplitSystem::evolve(const HermiteSystem::Task& task, const Rules& rules, double longest_step,
                           Progress& progress, const std::function<void(double)>& after_step) {
  const Group::Centre centre = begin(task.bodies, task.samples);
  const auto steps =
      static_cast<std::int64_t>(std::clamp(std::ceil(std::abs(task.length) / longest_step), 1.0, 1e15));
  const double step = task.length / static_cast<double>(steps);
  double work = 0;
  for (std::int64_t k = 0; k <= steps; ++k) {
    find_far_forces(step, progress);
    const double kick = k == 0 || k == steps ? step / 2 : step;
#pragma omp parallel for if (real_.size() > kRecordsWorthThreads)
    for (std::size_t i = 0; i < real_.size(); ++i) real_[i].velocity += kick * Vec3(far_[point_of_[i]]);
    if (k == steps) break;
    work += drift(step, rules, progress);
    after_step(static_cast<double>(k + 1) / static_cast<double>(steps));
  }
  shift_bodies(bodies_, centre.position + task.length * centre.velocity, centre.velocity);
  return work;
}

double SplitSystem::drift(double step, const Rules& rules, Progress& progress) {
  constexpr std::size_t kBodiesWorthThreads = 128;  // in one subsystem
  for (const auto& [p, q] : links_) chains_.join(points_[p].first_body, points_[q].first_body);
  for (std::uint32_t i = 0; i < bodies_.size() && real_.size() < bodies_.size(); ++i) {
    if (i >= real_.size() || bodies_[i].meets_samples) chains_.join(i, real_.size());
  }
  chains_.list();
  const auto is_large = [&](std::uint32_t i) {
    std::size_t size = 0;
    for (; i != kEnd && size < kBodiesWorthThreads; i = chains_.next[i]) ++size;
    return size == kBodiesWorthThreads;
  };

  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;  // exceptions cannot leave an OpenMP region
  const auto drift_chunk = [&](IndexRange range) {
    std::pair<Outcome, std::vector<std::uint32_t>> result;  // and the large subsystems, which are left
    try {
      for (std::uint32_t i = range.begin; i < range.end && !has_failed; ++i) {
        if (chains_.parent[i] != i) continue;
        if (chains_.next[i] == kEnd) {
          bodies_[i].position += step * bodies_[i].velocity;
        } else if (is_large(i)) {
          result.second.push_back(i);
        } else {
          drift_subsystem(i, step, rules, result.first, progress);
        }
      }
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
    return result;
  };
  auto chunks =
      cpu::map_chunks(bodies_.size(), drift_chunk, std::min(kBodiesPerChunk, bodies_.size() / 16 + 1));
  if (failure) std::rethrow_exception(failure);
  double work = 0;
  joined_.clear();
  for (auto& [outcome, large] : chunks) {
    for (const std::uint32_t root : large) drift_subsystem(root, step, rules, outcome, progress);
    work += outcome.work;
    joined_.insert(joined_.end(), outcome.joined.begin(), outcome.joined.end());
  }
  return work;
}

void SplitSystem::drift_subsystem(std::uint32_t root, double step, const Rules& rules, Outcome& outcome,
                                  Progress& progress) {
  // Most subsystems are lone binaries, which need no Hermite steps.
  if (const std::uint32_t other = chains_.next[root]; chains_.next[other] == kEnd && other < real_.size()) {
    Group pair{&real_[root], &real_[other]};
    if (pair.apocentre() * std::max(pair[0].inverse_reach, pair[1].inverse_reach) < changeover::kInner &&
        pair.extent() > 0) {
      const Group::Centre centre = pair.centre();
      GroupStep alone{rules, step};
      advance_group(pair, alone, progress);
      pair.release({centre.position + step * centre.velocity, centre.velocity});
      outcome.work += alone.work;
      if (are_joined(real_[root], real_[other])) outcome.joined.push_back({root, other});
      return;
    }
  }

  auto& [system, bodies, indices] = workers_[omp_get_thread_num()];
  bodies.clear();
  indices.clear();
  std::size_t real = 0;
  for (std::uint32_t i = root; i != kEnd; i = chains_.next[i]) {
    if (bodies_[i].is_absorbed()) continue;
    bodies.push_back(bodies_[i]);
    bodies.back().step = 0;  // its neighbours may have changed
    indices.push_back(i);
    real += i < real_.size() ? 1 : 0;
  }
  outcome.work += system.evolve({bodies, bodies.size() - real, 0, step}, rules, progress);
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    bodies_[indices[k]] = bodies[k];
    for (std::size_t j = 0; j < k && k < real; ++j) {
      if (are_joined(bodies[j], bodies[k])) outcome.joined.push_back({indices[j], indices[k]});
    }
  }
}

std::vector<glm::dvec4> SplitSystem::gravity(std::span<EncounterBody> bodies, Progress& progress) {
  begin(bodies, 0);
  find_far_forces(0, progress);
  for (const auto& [p, q] : links_) {
    const Point &first = points_[p], &second = points_[q];
    const Vec3 near = changeover::near_acceleration(second.position - first.position,
                                                    std::min(first.inverse_reach, second.inverse_reach));
    far_[p] += glm::dvec4(second.mass * near, 0);
    far_[q] -= glm::dvec4(first.mass * near, 0);
  }
  std::vector<glm::dvec4> all(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    all[i] = far_[point_of_[i]];
    for (std::uint32_t j = points_[point_of_[i]].first_body; j != kEnd; j = chains_.next[j])
      all[i] += bodies[j].mass * newtonian_field(bodies[j].position - bodies[i].position);
  }
  return all;
}

}  // namespace sombrero::encounters
