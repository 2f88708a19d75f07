// The leapfrog with a step for each particle, on the CPU. Its state is float64 if the store has such arrays.
// A module may add forces. It can then wake a particle in the middle of its step, and that particle takes
// back the part of its opening kick that it will not use.

#include "compute/cpu/cpu_arrays.h"
#include "stepping/leapfrog.h"
#include "stepping/splitting.h"
#include "stepping/step_criteria.h"

namespace sombrero {
namespace {

constexpr std::size_t kChunk = 256;  // slots, whose data stays in the cache for the modules' turn

template <class Work>
void for_chunks(std::size_t count, std::size_t parallel_from, Work&& work) {
  const auto chunk = [&](std::size_t first) { work(IndexRange{first, std::min(first + kChunk, count)}); };
  if (count < parallel_from) {
    for (std::size_t first = 0; first < count; first += kChunk) chunk(first);
    return;
  }
#pragma omp parallel for
  for (std::size_t first = 0; first < count; first += kChunk) chunk(first);
}

class IndividualLeapfrog final : public Leapfrog {
 public:
  using Leapfrog::Leapfrog;

 private:
  static constexpr int kDeepestInFloat64 = 30;
  static constexpr int kDeepestInFloat32 = 24;  // so that float32 holds each time exactly
  static constexpr std::size_t kParallelFrom = kRecordsWorthThreads / 4;

  const BlockSchedule& begin(Store& state, const Interval& interval, const Array& gravity) override {
    const std::span<const Record> bodies = state.view(kPositions), velocities = state.view(kVelocities);
    positions64_ = state.edit(kPositions64);
    velocities64_ = state.edit(kVelocities64);
    steps_.interval = &interval;
    steps_.length = static_cast<float>(interval.length);
    steps_.now = 0;
    steps_.rows.clear();
    steps_.woken.clear();
    paths_.woken.clear();
    for (const auto& module : modules) module->begin_steps(state, steps_);
    next_velocities_ = context.arrays->take();
    steps_.gravity = cpu::records_of(next_velocities_).first(steps_.rows.size());
    add_other_rows(bodies.size());

    steps_.drifts.resize(bodies.size());
    for_chunks(bodies.size(), kParallelFrom, [&, found = gravity->host_records()](IndexRange slots) {
      for (std::size_t slot = slots.begin; slot < slots.end; ++slot) {
        const std::uint32_t row = row_of(slot);
        steps_.drifts[slot] = {bodies[row], {glm::vec3(velocities[row]), 0}};
        if (has_module_force(slot)) steps_.gravity[slot] = found[row];
      }
    });
    begin_orbit_steps(state, gravity->host_records());
    deepest_ = context.steps_are_fixed ? 0 : (is_float64() ? kDeepestInFloat64 : kDeepestInFloat32);
    if (splitting != nullptr) {
      const double shortest = splitting->shortest_step(state, interval, gravity->host_records());
      while (deepest_ > 0 && std::ldexp(std::abs(interval.length), 1 - deepest_) <= shortest) --deepest_;
      has_moved_.assign(bodies.size(), 0);
    }
    schedule_.restart(bodies.size(), interval.length, deepest_);
    return schedule_;
  }

  ForceRequest kick_and_drift(Store& state, Array gravity, Progress& progress) override {
    open_steps(gravity->host_records());
    schedule_.advance();
    steps_.now = static_cast<float>(schedule_.now());
    steps_.active = schedule_.active();
    gravity = nullptr;  // these two first, so that the modules can borrow their memory
    state.set(kPositions, nullptr);
    for (const auto& module : modules) module->compute_forces(steps_, progress);
    state.set(kPositions, context.arrays->take());
    positions_ = state.edit(kPositions);
    if (splitting != nullptr) {
      splitting->drift(schedule_.active(), positions64_, velocities64_,
                       std::ldexp(steps_.interval->length, -deepest_), has_moved_, progress);
    }
    drift_active();

    ForceRequest request{state.positions()};
    if (!schedule_.has_ended()) {
      request.active = active_rows();
      request.paths = &describe_paths();
    }
    if (is_float64()) {
      request.fine = [this](std::size_t row) {
        return positions64_[row] + velocities64_[row] * schedule_.time_into_step(row);
      };
    }
    return request;
  }

  void kick(Store& /*state*/, const Array& gravity) override {
    prepare_kicks(-1);
    free_hosts_.clear();
    for (std::size_t row = context.setup.count; row < positions64_.size(); ++row)
      free_hosts_.push_back({positions_[row], velocities64_[row]});
    const std::span<const Record> found = gravity->host_records();
    // Unless it is inlined early, GCC takes it for a function without effects, and drops it.
    const auto prefetch = [&](std::uint32_t slot) __attribute__((always_inline)) {
      __builtin_prefetch(&found[row_of(slot)]);
    };
    kick_each(schedule_.active(), true, prefetch, [&](std::uint32_t slot) {
      const std::uint32_t row = row_of(slot);
      const int level = schedule_.level_of(slot);
      // The next drift starts here. This must come before the kick changes the velocity.
      if (!is_float64()) steps_.drifts[slot].start = position_of(steps_.drifts[slot]);
      if (follows_orbit(slot)) next_steps_[row] = next_orbit_step(row, found[row]);
      if (!has_module_force(slot)) {
        kick_one(slot, found[row], factors_[level]);
        return 0.0F;
      }
      steps_.gravity[slot] = {glm::vec3(found[row]), steps_.now};
      if (const float start = steps_.drifts[slot].velocity.w; steps_.now - start == fraction_of(level)) {
        kick_one(slot, found[row], factors_[level]);
      } else {  // it was woken, so its step is not that of its level
        kick_one(slot, found[row],
                 {context.drag(), *steps_.interval, (double{start} + steps_.now) / 2, steps_.now});
      }
      return steps_.half_step(slot);
    });
    monitor.count(schedule_.active().size(), schedule_.level_of(schedule_.active()[0]));
  }

  void finish(Store& state, Array gravity) override {
    for (const auto& module : modules) module->end_steps(steps_);
    state.set(kVelocities, std::move(next_velocities_));
    for_chunks(steps_.drifts.size(), kParallelFrom,
               [&, velocities = state.edit(kVelocities)](IndexRange slots) {
                 for (std::size_t slot = slots.begin; slot < slots.end; ++slot)
                   velocities[row_of(slot)] = {glm::vec3(steps_.drifts[slot].velocity), 0};
               });
    // With blur-classic's memory, each interval starts from forces that include the last image.
    if (context.setup.classic_memory == 0 || is_float64())
      keep_accelerations(state.positions(), std::move(gravity));
  }

  [[nodiscard]] bool is_float64() const { return !positions64_.empty(); }
  [[nodiscard]] bool has_module_force(std::size_t slot) const { return slot < steps_.gravity.size(); }
  [[nodiscard]] std::uint32_t row_of(std::size_t slot) const {
    return steps_.rows.empty() ? slot : steps_.rows[slot];
  }
  [[nodiscard]] static float fraction_of(int level) {
    return static_cast<float>(1U << (kDeepestInFloat64 - level)) / (1U << kDeepestInFloat64);
  }

  void add_other_rows(std::size_t count) {
    if (steps_.rows.empty() || steps_.rows.size() == count) return;
    std::vector<bool> is_listed(count);
    for (const std::uint32_t row : steps_.rows) is_listed[row] = true;
    for (std::uint32_t row = 0; row < count; ++row) {
      if (!is_listed[row]) steps_.rows.push_back(row);
    }
  }

  std::span<const std::uint32_t> active_rows() {
    if (steps_.rows.empty()) return schedule_.active();
    active_rows_.resize(schedule_.active().size());
    std::ranges::transform(schedule_.active(), active_rows_.begin(),
                           [&](std::uint32_t slot) { return row_of(slot); });
    return active_rows_;
  }

  /// Tabulates each level's half kick: the opening one for the direction 1, and the closing one for -1.
  void prepare_kicks(int direction) {
    for (int level = schedule_.shallowest_active(); level <= deepest_; ++level) {
      const double other = schedule_.now() + direction * 0.5 * fraction_of(level);
      factors_[level] = {context.drag(), *steps_.interval, std::min(schedule_.now(), other),
                         std::max(schedule_.now(), other)};
    }
  }

  /// Calls kick_slot() for each slot. It returns the kick's duration, which the modules are then given.
  /// prepare_slot() is first called for a whole chunk, so that its latency overlaps with that of other slots.
  template <class PrepareSlot, class KickSlot>
  void kick_each(std::span<const std::uint32_t> slots, bool is_closing, PrepareSlot&& prepare_slot,
                 KickSlot&& kick_slot) {
    for_chunks(slots.size(), kParallelFrom, [&](IndexRange range) {
      const std::span<const std::uint32_t> chunk = slots.subspan(range.begin, range.size());
      for (const std::uint32_t slot : chunk) {
        __builtin_prefetch(&steps_.drifts[slot], 1);
        if (is_float64()) __builtin_prefetch(&velocities64_[slot], 1);
        prepare_slot(slot);
      }
      std::array<Kick, kChunk> kicks;
      std::size_t count = 0;
      for (const std::uint32_t slot : chunk) {
        const float duration = kick_slot(slot);
        if (has_module_force(slot)) kicks[count++] = {slot, duration};
      }
      if (count == 0) return;
      for (const auto& module : modules) module->kick(steps_, std::span(kicks).first(count), is_closing);
    });
  }

  [[gnu::always_inline]] void kick_one(std::uint32_t slot, const Record& gravity,
                                       const KickFactors& factors) {
    Record& velocity = steps_.drifts[slot].velocity;
    if (is_float64()) {
      velocities64_[slot] =
          factors.scale * velocities64_[slot] + factors.duration * factors.weight * Vec3(gravity);
      velocity = {glm::vec3(velocities64_[slot]), velocity.w};
      return;
    }
    const glm::vec3 acceleration = static_cast<float>(factors.weight) * glm::vec3(gravity) +
                                   (has_module_force(slot) ? glm::vec3(steps_.force_on(slot)) : glm::vec3(0));
    velocity = {static_cast<float>(factors.scale) * glm::vec3(velocity) +
                    static_cast<float>(factors.duration) * acceleration,
                velocity.w};
  }

  void open_steps(std::span<const Record> found) {
    const ForceSetup& setup = context.setup;
    const double accuracy = step_accuracy_of(context.scene, setup.count);
    const double weight2 = square(steps_.interval->expansion.weight_at(schedule_.now()));
    const double longest = std::abs(steps_.interval->length);
    prepare_kicks(1);
    const auto gravity_on = [&](std::uint32_t slot) -> const Record& {
      return has_module_force(slot) ? steps_.gravity[slot] : found[row_of(slot)];
    };
    const auto choose_step = [&](std::uint32_t slot) {
      if (is_float64()) __builtin_prefetch(&positions64_[slot]);
      if (deepest_ == 0) return;
      const std::uint32_t row = row_of(slot);
      const bool has_force = has_module_force(slot);
      const Record gravity = gravity_on(slot);
      const double acceleration2 = weight2 * glm::dot(Vec3(gravity), Vec3(gravity));
      const double allowed =
          splitting != nullptr
              ? std::min(splitting->longest_step(row, positions64_[row], velocities64_[row]), longest)
              : longest;
      if (follows_orbit(slot) && std::isfinite(acceleration2)) {
        schedule_.choose(slot, std::min(next_steps_[row], allowed));
        opening_gravity_[row] = gravity;
      } else {
        const double softening = row < setup.count ? softening_of(setup, row) : setup.law.softening;
        const double limit = has_force ? std::min<double>(steps_.force_on(slot).w, longest) : allowed;
        schedule_.choose(slot, step_for_acceleration(accuracy, softening, acceleration2, limit));
      }
    };
    kick_each(schedule_.active(), false, choose_step, [&](std::uint32_t slot) {
      // In float64, each drift starts from the exact position, so float32 rounding never accumulates.
      Drift& drift = steps_.drifts[slot];
      if (is_float64()) drift.start = {positions64_[slot], drift.start.w};
      drift.velocity.w = steps_.now;
      kick_one(slot, gravity_on(slot), factors_[schedule_.level_of(slot)]);
      if (!has_module_force(slot)) return 0.0F;
      steps_.gravity[slot].w = steps_.now + fraction_of(schedule_.level_of(slot));
      return steps_.half_step(slot);
    });

    for (const std::uint32_t slot : steps_.woken) schedule_.wake(slot, steps_.force_on(slot).w);
    paths_.woken.insert(paths_.woken.end(), steps_.woken.begin(), steps_.woken.end());
    kick_each(
        std::exchange(steps_.woken, {}), false, [](std::uint32_t /*slot*/) {},
        [&](std::uint32_t slot) {
          const float start = steps_.drifts[slot].velocity.w, old_half = steps_.half_step(slot);
          const double old_middle = (double{start} + steps_.gravity[slot].w) / 2;
          steps_.gravity[slot].w = static_cast<float>(schedule_.end_of(slot));
          kick_one(
              slot, steps_.gravity[slot],
              {context.drag(), *steps_.interval, old_middle, (double{start} + steps_.gravity[slot].w) / 2});
          return steps_.half_step(slot) - old_half;
        });
  }

  [[nodiscard]] Record wrapped(Record position) const {
    if (!context.frame.periodic ||
        std::max({std::abs(position.x), std::abs(position.y), std::abs(position.z)}) < 0.5F)
      return position;
    for (int axis = 0; axis < 3; ++axis) position[axis] = wrap_coordinate(position[axis]);
    return position;
  }
  [[nodiscard]] Record position_of(const Drift& drift) const {
    return wrapped(drift.position_after(drift.age(steps_.now, steps_.length)));
  }

  void drift_active() {
    const std::span<const std::uint32_t> active = schedule_.active();
    are_all_drifted_ = active.size() == positions_.size();
    for_chunks(active.size(), kParallelFrom, [&](IndexRange range) {
      for (std::size_t k = range.begin; k < range.end; ++k) {
        const std::uint32_t slot = are_all_drifted_ ? k : active[k];
        if (!is_float64()) {
          positions_[row_of(slot)] = position_of(steps_.drifts[slot]);
          continue;
        }
        Vec3& x = positions64_[slot];
        if (has_moved_.empty() || std::exchange(has_moved_[slot], 0) == 0)
          x += velocities64_[slot] * schedule_.step_of(slot);
        if (context.frame.periodic && largest_coordinate(x) >= 0.5) x -= glm::floor(x + 0.5);
        positions_[slot] = wrapped(Record(x, steps_.drifts[slot].start.w));
      }
    });
    // Free hosts come last, and every active particle feels them.
    for (std::size_t slot = context.setup.count; slot < positions_.size(); ++slot) drift_if_inactive(slot);
  }

  void drift_inactive() {
    if (std::exchange(are_all_drifted_, true)) return;
    for_chunks(positions_.size(), kParallelFrom, [&](IndexRange slots) {
      for (std::size_t slot = slots.begin; slot < slots.end; ++slot) drift_if_inactive(slot);
    });
  }

  [[gnu::always_inline]] void drift_if_inactive(std::size_t slot) {
    Record unused;  // an active particle's goes here, since a branch would be mispredicted
    const std::array<Record*, 2> destinations = {&positions_[row_of(slot)], &unused};
    *destinations[schedule_.is_active(slot) ? 1 : 0] = position_of(steps_.drifts[slot]);
  }

  const Paths& describe_paths() {
    paths_.drifts = steps_.drifts;
    paths_.rows = steps_.rows;
    paths_.now = steps_.now;
    paths_.length = steps_.length;
    paths_.wakeable = steps_.gravity.size();
    paths_.shallowest_active = schedule_.shallowest_active();
    paths_.inactive.clear();
    for (int level = 0; level < schedule_.shallowest_active(); ++level) {
      if (const std::span<const std::uint32_t> slots = schedule_.at_level(level); !slots.empty())
        paths_.inactive.push_back({level, schedule_.end_of(slots[0]), slots});
    }
    return paths_;
  }

  // The orbit criterion needs float64, where slots are rows.

  [[nodiscard]] bool follows_orbit(std::uint32_t row) const {
    return !next_steps_.empty() && orbits_->applies_to(row, steps_.drifts[row].start.w);
  }

  void begin_orbit_steps(Store& state, std::span<const Record> gravity) {
    next_steps_ = {};
    orbits_.emplace(context.scene, context.setup, hosts != nullptr && !hosts->empty());
    std::size_t first = 0;
    while (first < positions64_.size() && !orbits_->applies_to(first, steps_.drifts[first].start.w)) ++first;
    if (first == positions64_.size()) return;
    if (!state.has(kNextSteps)) {
      BigVector<double> steps(gravity.size());
      for (std::size_t row = 0; row < steps.size(); ++row)
        steps[row] = orbits_->first_step(velocities64_[row], gravity[row]);
      state.set(kNextSteps, host_array(std::move(steps)));
    }
    next_steps_ = state.edit(kNextSteps);
    opening_gravity_.resize(gravity.size());
  }

  [[nodiscard]] double next_orbit_step(std::uint32_t row, const Record& gravity) const {
    const Vec3 &x = positions64_[row], &v = velocities64_[row];
    const double step =
        orbits_->next_step(std::abs(schedule_.step_of(row)), x, v, opening_gravity_[row], gravity);
    if (hosts == nullptr || hosts->empty()) return step;
    return std::min(step,
                    hosts->step_near_cusps(x, v, orbits_->softening_of_row(row),
                                           steps_.interval->start + schedule_.now() * steps_.interval->length,
                                           free_hosts_));
  }

  ParticleSteps steps_;
  std::vector<HostMotion> free_hosts_;  // before the closing kicks, which other threads may be giving
  Paths paths_{.drift_all = [this] { drift_inactive(); }};
  std::span<Record> positions_;  // in the store. Those of inactive particles are written only on demand
  bool are_all_drifted_ = false;
  Array next_velocities_;  // until the end, its memory holds the module's `gravity`
  BlockSchedule schedule_;
  int deepest_ = 0;
  std::array<KickFactors, kDeepestInFloat64 + 1> factors_;
  std::vector<std::uint32_t> active_rows_;
  std::span<Vec3> positions64_, velocities64_;  // in the store, or empty

  std::vector<std::uint8_t> has_moved_;  // by the splitting, in this substep; empty without one

  std::optional<OrbitCriterion> orbits_;
  std::span<double> next_steps_;       // in the store; empty if no particle follows its orbit
  BigVector<Record> opening_gravity_;  // at the start of each such particle's step
};

}  // namespace

std::unique_ptr<Stepper> make_individual_leapfrog(const StepperInput& input) {
  return std::make_unique<IndividualLeapfrog>(input);
}

}  // namespace sombrero
