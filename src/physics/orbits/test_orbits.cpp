// The orbit integrator on the CPU. Each SIMD lane follows one orbit, at its own time and with its own step. A
// lane whose orbit has ended takes the next from a queue that the threads share.

#include "physics/orbits/test_orbits.h"

#include <atomic>
#include <bit>

#include "numerics/nystrom_tableau.glsl.h"
#include "physics/hosts/host_paths.h"
#include "physics/orbits/orbit_queue.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/orbits/test_orbits.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "physics/orbits/orbit_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::orbits::HWY_NAMESPACE {

/// The hosts, as the lanes of one thread see them.
struct OrbitField {
  Real softening = 0.0;
  const OrbitTask& task;
  std::vector<Formula> formulas = {};
  std::uint32_t busy = 0;  // a bit for each lane that has an orbit
};

/// Calls visit(lane) for each bit.
template <class Visit>
HWY_INLINE void for_lanes(std::uint32_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// It is never inlined, so that every caller gets the same rounding.
HWY_NOINLINE HWY_FLATTEN Real3 acceleration_in(const OrbitField& field, const Real3& x, const Real& time) {
  const std::span<const Host> hosts = field.task.hosts.all();
  Real3 sum(0.0, 0.0, 0.0), offset = x;
  for (std::size_t k = 0; k < hosts.size(); ++k) {
    const Host& host = hosts[k];
    if (!host.body) {
      offset = x - Real3(host.centre);
      if (host.velocity != Vec3(0)) offset = offset - Real3(host.velocity) * time;
    } else if (k == 0 || hosts[k - 1].body != host.body) {
      Real3 centre(0.0, 0.0, 0.0);
      for_lanes(field.busy, [&](int lane) {
        centre.set(lane, field.task.paths->at(*host.body, time.at(lane)).position);
      });
      offset = x - centre;
    }
    const Formula& formula = field.formulas[k];
    if (formula.kind >= kFirstPotential) {
      sum = sum + Real3(analytic_potential(formula, offset, field.softening, time));
    } else {
      // These kinds read tables, each lane at its own place.
      const Real3 offsets = offset;
      Real3 part(0.0, 0.0, 0.0);
      for_lanes(field.busy, [&](int lane) {
        part.set(lane, Vec3(evaluate(formula, offsets.at(lane), field.softening.at(lane), time.at(lane))));
      });
      sum = sum + part;
    }
  }
  return sum;
}

#include "numerics/nystrom_formulas.glsl.h"

class OrbitLanes {
 public:
  OrbitLanes(const OrbitTask& task, OrbitQueue& queue) : field_{.task = task}, task_(task), queue_(queue) {
    for (const Host& host : task.hosts.all()) {
      const Formula& formula = field_.formulas.emplace_back(host.profile->formula()->at(0));
      // A free host's own centre is where this run began, which a resumed run does not know.
      const Vec3 centre = host.body ? task.paths->end()[*host.body].position : host.centre;
      reach2_ = std::max(reach2_, glm::dot(centre, centre));
      if (formula.growth_rate != 0) growths_.emplace_back(formula.growth_start, 1 / formula.growth_rate);
    }
  }

  /// Works until the queue is empty, and returns the number of steps tried.
  std::int64_t run() {
    constexpr std::int64_t kRoundsBetweenReports = 512;
    for (int lane = 0; lane < kLanes; ++lane) take_orbit(lane);
    std::int64_t steps = 0;
    for (std::int64_t round = 1; field_.busy != 0; ++round) {
      if (round % kRoundsBetweenReports == 0 && !queue_.report()) break;
      if (std::exchange(has_new_lanes_, false)) start_new_lanes();
      steps += std::popcount(field_.busy);
      step();
    }
    return steps;
  }

 private:
  void take_orbit(int lane) {
    if (rows_at_hand_.size() == 0) rows_at_hand_ = queue_.take();
    field_.busy &= ~(1U << lane);
    if (rows_at_hand_.size() == 0) {
      time_.set(lane, target_.at(lane));  // so that it takes steps of no length
      return;
    }
    field_.busy |= 1U << lane;
    rows_[lane] = rows_at_hand_.begin++;
    outputs_[lane] = 0;
    field_.softening.set(lane, task_.softenings[rows_[lane]]);
    load(lane);
  }

  /// Puts the lane at the end of its orbit's last own step, on the way to its next output.
  void load(int lane) {
    const TestOrbit& orbit = task_.orbits[rows_[lane]];
    now_.position.set(lane, orbit.position);
    now_.velocity.set(lane, orbit.velocity);
    time_.set(lane, orbit.time);
    step_.set(lane, orbit.step);
    target_.set(lane, task_.times[outputs_[lane]]);
    aside_ &= ~(1U << lane);
    has_new_lanes_ = true;
  }

  /// The other lanes get the same accelerations that they had. A first step is short beside the times in
  /// which the orbit would move or fall by its distance from the origin, and does not depend on the output
  /// times.
  HWY_FLATTEN void start_new_lanes() {
    now_.acceleration = acceleration_in(field_, now_.position, time_);
    if (!in_any_lane(step_ == 0.0)) return;
    const Real size2 = dot(now_.position, now_.position) + 1e-6;
    const Real rate2 =
        dot(now_.velocity, now_.velocity) / size2 + sqrt(dot(now_.acceleration, now_.acceleration) / size2);
    step_ = pick(step_ == 0.0, min(pick(rate2 == 0.0, 1e-6, 0.02 / sqrt(rate2)), longest_step()), step_);
  }

  /// While a host has yet to grow, the error gives no warning of it. So no step may pass over a growth.
  [[nodiscard]] HWY_INLINE Real longest_step() const {
    Real longest = 1e100;
    for (const glm::dvec2& growth : growths_) {
      const Real outside = abs(time_ - (growth.x + growth.y / 2)) - growth.y / 2;
      longest = min(longest, max(max(outside, 0.25 * growth.y), 1e-12 * (abs(time_) + 1.0)));
    }
    return longest;
  }

  HWY_FLATTEN void step() {
    constexpr double kResolution = 2e-16, kShortestStep = 1e-24;  // relative to a position, and to the time
    const Real left = target_ - time_;
    const Condition lands = abs(left) <= step_;
    for_lanes(bits_of(lands) & field_.busy & ~aside_, [&](int lane) {
      task_.orbits[rows_[lane]] = {now_.position.at(lane), now_.velocity.at(lane), time_.at(lane),
                                   step_.at(lane)};
      aside_ |= 1U << lane;
    });
    const Real h = pick(lands, left, copysign(step_, left));
    const NystromTrial trial =
        nystrom_step(field_, now_, time_, h, task_.tolerance,
                     kResolution * kResolution * (dot(now_.position, now_.position) + reach2_));
    const Condition is_good = trial.error2 <= 1.0;
    const Real end_time = pick(lands, target_, time_ + h);
    if (task_.on_step) tell_of_steps(bits_of(is_good) & field_.busy, trial.end, end_time);

    now_ = {pick(is_good, trial.end.position, now_.position),
            pick(is_good, trial.end.velocity, now_.velocity),
            pick(is_good, trial.end.acceleration, now_.acceleration)};
    time_ = pick(is_good, end_time, time_);
    step_ = min(abs(h) * nystrom_step_ratio(trial.error2), longest_step());
    const std::uint32_t landed = bits_of(is_good && lands) & field_.busy;
    const std::uint32_t stalled =
        bits_of(!(kShortestStep * (abs(time_) + abs(left)) < step_)) & field_.busy & ~landed;
    if (stalled != 0) throw OrbitStalled(rows_[std::countr_zero(stalled)]);
    if (landed != 0) write_outputs(landed);
  }

  HWY_NOINLINE void tell_of_steps(std::uint32_t lanes, const OrbitPoint& end, const Real& end_time) const {
    for_lanes(lanes, [&](int lane) {
      if ((aside_ >> lane & 1) != 0 && outputs_[lane] + 1 < task_.times.size()) return;
      task_.on_step(
          rows_[lane],
          {now_.position.at(lane), now_.velocity.at(lane), now_.acceleration.at(lane), time_.at(lane)},
          {end.position.at(lane), end.velocity.at(lane), end.acceleration.at(lane), end_time.at(lane)});
    });
  }

  HWY_NOINLINE void write_outputs(std::uint32_t lanes) {
    for_lanes(lanes, [&](int lane) {
      const std::size_t place = rows_[lane] * task_.times.size() + outputs_[lane];
      task_.positions[place] = now_.position.at(lane);
      task_.velocities[place] = now_.velocity.at(lane);
      ++outputs_[lane] < task_.times.size() ? load(lane) : take_orbit(lane);
    });
  }

  OrbitField field_;
  OrbitPoint now_{Real3(1.0, 1.0, 1.0), Real3(0.0, 0.0, 0.0), Real3(0.0, 0.0, 0.0)};
  Real time_ = 0.0, step_ = 1.0, target_ = 0.0;
  std::array<std::size_t, kLanes> rows_{}, outputs_{};  // the orbit, and how many of its times it has reached
  const OrbitTask& task_;
  OrbitQueue& queue_;
  IndexRange rows_at_hand_{0, 0};
  double reach2_ = 0;
  std::vector<glm::dvec2> growths_;  // the start and the duration of each
  std::uint32_t aside_ = 0;          // a bit for each lane that has left its own steps, to land on its target
  bool has_new_lanes_ = false;
};

std::int64_t follow_orbits(const OrbitTask& task, OrbitQueue& queue) { return OrbitLanes(task, queue).run(); }

}  // namespace sombrero::orbits::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero {
namespace orbits {

HWY_EXPORT(follow_orbits);

std::int64_t follow_in_best_lanes(const OrbitTask& task, OrbitQueue& queue) {
  return HWY_DYNAMIC_DISPATCH(follow_orbits)(task, queue);
}

}  // namespace orbits

std::int64_t integrate_orbits(const OrbitTask& task, Progress& progress) {
  orbits::OrbitQueue queue(task.orbits.size(), progress);
  std::int64_t steps = 0;
#pragma omp parallel reduction(+ : steps) if (task.orbits.size() > orbits::OrbitQueue::kRowsAtOnce)
  try {
    steps += orbits::follow_in_best_lanes(task, queue);
  } catch (...) {
    queue.fail(std::current_exception());
  }
  queue.rethrow_failure();
  return steps;
}

std::int64_t advance_orbits(const Hosts& hosts, const HostPaths* paths, std::span<TestOrbit> orbits,
                            double end, BodySoftenings softenings, double tolerance, Progress& progress) {
  std::vector<Vec3> positions(orbits.size()), velocities(orbits.size());
  const std::int64_t steps = integrate_orbits(
      {hosts, paths, orbits, {&end, 1}, positions, velocities, softenings, tolerance}, progress);
  for (std::size_t i = 0; i < orbits.size(); ++i)
    orbits[i] = {positions[i], velocities[i], end, orbits[i].step};
  return steps;
}

}  // namespace sombrero
#endif
