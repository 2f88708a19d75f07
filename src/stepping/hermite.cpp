// Hermite's scheme (Makino and Aarseth 1992), with the time-symmetric corrector of Kokubo, Yoshinaga and
// Makino (1998). With j = da/dt, a step h from 0 to 1 predicts x and v by Taylor series, finds a1 and j1
// there, and sets
//   v1 = v0 + (a0 + a1) h / 2 + (j0 - j1) h^2 / 12,   x1 = x0 + (v0 + v1) h / 2 + (a0 - a1) h^2 / 12.
// The next step is Aarseth's (1985), from the higher derivatives s and c that a and j give at both ends:
//   h^2 = eta (|a| |s| + j.j) / (|j| |c| + s.s).

#include "gravity/direct/jerk_kernel.h"
#include "gravity/softenings.h"
#include "physics/work_meter.h"
#include "stepping/block_schedule.h"
#include "stepping/stepper.h"

namespace sombrero {
namespace {

using Motion = cpu::MovingBodies::Motion;
using AccelerationAndJerk = cpu::MovingBodies::AccelerationAndJerk;

double aarseth_step(const Motion& start, const AccelerationAndJerk& end, double h, double accuracy) {
  const Vec3 change = start.acceleration - end.acceleration;
  const Vec3 crackle = (12.0 * change + 6 * h * (start.jerk + end.jerk)) / (h * h * h);
  const double snap = glm::length((6.0 * change + h * (2.0 * start.jerk + 4.0 * end.jerk)) / (h * h));
  const double jerk = glm::length(end.jerk);
  // At a centre of symmetry all of these are rounding errors. The squared potential is of the order of the
  // accelerations that cancel there, and a small fraction of it keeps the step from shrinking without end.
  const double acceleration = glm::length(end.acceleration) + 1e-7 * square(end.potential);
  const double step = std::sqrt(accuracy * (acceleration * snap + square(jerk)) /
                                (jerk * glm::length(crackle) + square(snap)));
  return step < 2 * std::abs(h) ? step : 2 * std::abs(h);
}

class Hermite final : public Stepper {
 public:
  using Stepper::Stepper;

  void advance(Store& state, const Interval& interval, Progress& progress) override {
    // A first step this short is safe, and it soon doubles to the right length.
    constexpr double kFirstStep = 0x1p-24;
    const std::size_t count = context.setup.count;
    const bool adapts = !context.steps_are_fixed;
    const double accuracy = step_accuracy_of(context.scene, count);
    accelerations64(state, interval.start, progress);
    forget_accelerations();
    if (!state.has(kNextSteps))
      state.set(kNextSteps,
                host_array(BigVector<double>(count, std::min(std::abs(interval.length), 1.0) * kFirstStep)));
    const std::span<Vec3> positions = state.edit(kPositions64), velocities = state.edit(kVelocities64);
    const std::span<double> steps = state.edit(kNextSteps);
    schedule_.restart(count, interval.length, adapts ? BlockSchedule::kMaxLevel : 0);
    for (std::size_t i = 0; i < count; ++i)
      bodies_.set_motion(i, 0, {positions[i], velocities[i], forces_[i].acceleration, forces_[i].jerk});

    while (!schedule_.has_ended()) {
      for (const std::uint32_t row : schedule_.active()) {
        // No step is short enough for unsoftened bodies that collide.
        if (adapts && steps[row] < schedule_.shortest_step()) throw NonFiniteState();
        schedule_.choose(row, steps[row]);
      }
      schedule_.advance();
      const double time = interval.start + schedule_.now() * interval.length;
      bodies_.predict(schedule_.now(), interval.length);
      take_block(time, accuracy, steps, progress);
      if (work != nullptr && work->is_running()) {
        work->follow(
            schedule_.active(), [&](std::uint32_t row) { return bodies_.position(row); }, time);
      }
      monitor.count(schedule_.active().size(), schedule_.level_of(schedule_.active()[0]));
      progress.report(schedule_.now());
      monitor.show([&] { return present_positions(); });
    }

    BigVector<Record> rounded(count);
    for (std::size_t i = 0; i < count; ++i) {
      positions[i] = bodies_.position(i);
      rounded[i] = Record(velocities[i] = bodies_.velocity(i), 0);
    }
    state.set(kPositions, present_positions());
    state.set(kVelocities, host_array(std::move(rounded)));
  }

  std::span<const glm::dvec4> accelerations64(const Store& state, double time, Progress& progress) override {
    const std::pair motion(state.entry(kPositions64).array, state.entry(kVelocities64).array);
    if (evaluated_for_ == motion) return accelerations64_;
    forget_accelerations();
    const std::span<const Vec3> positions = state.view(kPositions64), velocities = state.view(kVelocities64);
    if (masses_.empty()) set_sources(state.columns->mass);
    std::vector<std::uint32_t> all(masses_.size());
    for (std::uint32_t i = 0; i < all.size(); ++i) bodies_.put(all[i] = i, positions[i], velocities[i]);
    compute_forces(all, time, progress);
    accelerations64_.clear();
    for (const AccelerationAndJerk& force : forces_)
      accelerations64_.emplace_back(force.acceleration, force.potential);
    evaluated_for_ = motion;
    return accelerations64_;
  }

  const Array& accelerations(const Store& state, double time, Progress& progress) override {
    const std::span<const glm::dvec4> precise = accelerations64(state, time, progress);
    return rounded_accelerations_ = host_array(BigVector<Record>(precise.begin(), precise.end()));
  }
  void forget_accelerations() override { evaluated_for_ = {}; }

 private:
  void set_sources(std::span<const double> masses) {
    for (std::size_t i = 0; i < masses.size(); ++i) {
      masses_.push_back(masses[i] / context.frame.mass);
      softenings_.push_back(softening_of(context.setup, i));
      bodies_.set_source(i, masses_[i], softenings_[i]);
    }
  }

  void take_block(double time, double accuracy, std::span<double> steps, Progress& progress) {
    // Small blocks are binaries, which take most of the steps. Correcting them twice costs little beside
    // predicting the rest, and makes each step nearly reversible, so that their energy does not drift.
    constexpr std::size_t kCorrectedTwice = 4;
    const std::span<const std::uint32_t> active = schedule_.active();
    for (int left = active.size() <= kCorrectedTwice ? 2 : 1; left > 0; --left) {
      compute_forces(active, time, progress);
      for (const std::uint32_t row : active) {
        const Motion start = bodies_.motion(row);
        const AccelerationAndJerk& end = forces_[row];
        const double h = schedule_.step_of(row);
        const Vec3 velocity = start.velocity + h / 2 * (start.acceleration + end.acceleration) +
                              h * h / 12 * (start.jerk - end.jerk);
        const Vec3 shift = start.residue + h / 2 * (start.velocity + velocity) +
                           h * h / 12 * (start.acceleration - end.acceleration);
        const Vec3 position = start.position + shift;
        const Vec3 residue = shift - (position - start.position);
        if (left > 1) {
          bodies_.put(row, position, velocity, residue);
        } else {
          steps[row] = std::min(aarseth_step(start, end, h, accuracy),
                                hosts->step_near_cusps(position, velocity, softenings_[row]));
          bodies_.set_motion(row, schedule_.now(), {position, velocity, end.acceleration, end.jerk, residue});
        }
      }
    }
  }

  void compute_forces(std::span<const std::uint32_t> rows, double time, Progress& progress) {
    constexpr std::size_t kPairsWorthThreads = 6000;
    constexpr std::size_t kRowsAtOnce = 2048;
    const auto find = [&](std::uint32_t row) {
      forces_[row] = bodies_.gravity_on(row);
      if (!hosts->empty()) add_hosts(row, time, forces_[row]);
    };
    if (rows.size() * masses_.size() < kPairsWorthThreads) return void(std::ranges::for_each(rows, find));
    for (std::size_t first = 0; first < rows.size(); first += kRowsAtOnce) {
      progress.report(progress.fraction());
      const std::span<const std::uint32_t> some =
          rows.subspan(first, std::min(kRowsAtOnce, rows.size() - first));
#pragma omp parallel for
      for (const std::uint32_t row : some) find(row);
    }
  }

  /// The jerk is a central difference along the orbit, over a time in which the force changes by about 1e-5.
  void add_hosts(std::uint32_t row, double time, AccelerationAndJerk& force) const {
    const Vec3 x = bodies_.position(row);
    const Vec3 v = bodies_.velocity(row);
    const auto field = [&](double later) {
      return Vec3(hosts->at(x + later * v, time + later, softenings_[row]));
    };
    const Vec3 here = field(0);
    const double size = glm::length(x) + 1e-3;
    const double h = 1e-5 * size / std::sqrt(glm::dot(v, v) + size * glm::length(here));
    force.acceleration += here;
    if (std::isfinite(h)) force.jerk += (field(h) - field(-h)) / (2 * h);
  }

  [[nodiscard]] Array present_positions() const {
    BigVector<Record> records(masses_.size());
    for (std::size_t i = 0; i < records.size(); ++i) records[i] = Record(bodies_.position(i), masses_[i]);
    return host_array(std::move(records));
  }

  BlockSchedule schedule_;
  cpu::MovingBodies bodies_{context.setup.count};
  std::vector<AccelerationAndJerk> forces_{context.setup.count};  // each body's latest
  std::vector<double> masses_, softenings_;
  std::pair<Array, Array> evaluated_for_;  // the positions and velocities, if all of `forces_` are for them
  std::vector<glm::dvec4> accelerations64_;
  Array rounded_accelerations_;
};

}  // namespace

std::unique_ptr<Stepper> make_hermite(const StepperInput& input) { return std::make_unique<Hermite>(input); }

}  // namespace sombrero
