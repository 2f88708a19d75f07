// Hermite's scheme (Makino and Aarseth 1992), with the time-symmetric corrector of Kokubo, Yoshinaga and
// Makino (1998). With j = da/dt, a step h from 0 to 1 predicts x and v by Taylor series, finds a1 and j1
// there, and sets
//   v1 = v0 + (a0 + a1) h / 2 + (j0 - j1) h^2 / 12,   x1 = x0 + (v0 + v1) h / 2 + (a0 - a1) h^2 / 12.
// The next step is Aarseth's (1985), from the higher derivatives s and c that a and j give at both ends:
//   h^2 = eta (|a| |s| + j.j) / (|j| |c| + s.s).

#include "stepping/hermite.h"

#include "gravity/direct/jerk_kernel.h"
#include "gravity/softenings.h"
#include "physics/work_meter.h"
#include "stepping/block_schedule.h"

namespace sombrero {
namespace {

using Motion = cpu::MovingBodies::Motion;
using Pull = cpu::MovingBodies::Pull;

double aarseth_step(const Motion& start, const Pull& end, double h, double accuracy) {
  const Vec3 change = start.acceleration - end.acceleration;
  const Vec3 crackle = (12.0 * change + 6 * h * (start.jerk + end.jerk)) / (h * h * h);
  const double snap = glm::length((6.0 * change + h * (2.0 * start.jerk + 4.0 * end.jerk)) / (h * h));
  const double jerk = glm::length(end.jerk);
  // At a centre of symmetry all of these are rounding errors. The squared potential is of the order of the
  // pulls that cancel there, and a trace of it keeps the step from shrinking without end.
  const double pull = glm::length(end.acceleration) + 1e-7 * square(end.potential);
  const double step =
      std::sqrt(accuracy * (pull * snap + square(jerk)) / (jerk * glm::length(crackle) + square(snap)));
  return step < 2 * std::abs(h) ? step : 2 * std::abs(h);
}

class Hermite final : public Stepper {
 public:
  explicit Hermite(const StepperInput& input)
      : arrays_(input.forces.arrays()),
        potentials_(*input.potentials),
        work_(input.work),
        bodies_(input.setup.count),
        pulls_(input.setup.count),
        masses_(input.setup.count) {
    for (std::size_t i = 0; i < masses_.size(); ++i) {
      masses_[i] = input.masses[i] / input.frame.mass;
      bodies_.set_source(i, masses_[i], softening_of(input.setup, i));
      softenings_.push_back(softening_of(input.setup, i));
    }
  }

  Phase advance(const Phase& now, double length, const Scene& scene, Progress& progress) override {
    // A first step this short is safe, and doubles soon enough.
    constexpr double kFirstStep = 0x1p-24;
    const std::size_t count = masses_.size();
    const bool adapts = scene.stepping != Stepping::fixed;
    const double accuracy = step_accuracy_of(scene, count);
    fine_accelerations(now, progress);
    forget_accelerations();
    FineState next = *now.fine;
    next.steps.resize(count, std::min(std::abs(length), 1.0) * kFirstStep);
    BlockSchedule schedule(count, length, adapts ? BlockSchedule::kMostLevels : 0);
    for (std::size_t i = 0; i < count; ++i)
      bodies_.set_motion(i, 0,
                         {next.positions[i], next.velocities[i], pulls_[i].acceleration, pulls_[i].jerk});

    while (!schedule.has_ended()) {
      for (const std::uint32_t row : schedule.active()) {
        if (adapts && next.steps[row] < schedule.shortest_step()) return collision(now, length);
        schedule.choose(row, next.steps[row]);
      }
      schedule.advance();
      bodies_.predict(schedule.now(), length);
      take_block(schedule, now.time + schedule.now() * length, accuracy, next.steps, progress);
      if (work_ != nullptr && work_->is_running()) {
        work_->follow(
            schedule.active(), [&](std::uint32_t row) { return bodies_.position(row); },
            now.time + schedule.now() * length);
      }
      note_part(schedule.active().size(), schedule.level_of(schedule.active()[0]));
      progress.report(schedule.now());
      show([&] { return present_positions(); });
    }

    BigVector<Record> velocities(count);
    for (std::size_t i = 0; i < count; ++i) {
      next.positions[i] = bodies_.position(i);
      velocities[i] = Record(next.velocities[i] = bodies_.velocity(i), 0);
    }
    return {present_positions(), arrays_.upload(std::move(velocities)), now.time + length,
            std::make_shared<const FineState>(std::move(next))};
  }

  std::span<const glm::dvec4> fine_accelerations(const Phase& now, Progress& progress) override {
    if (evaluated_at_ == now.fine) return fine_accelerations_;
    forget_accelerations();
    std::vector<std::uint32_t> all(masses_.size());
    for (std::uint32_t i = 0; i < all.size(); ++i)
      bodies_.put(all[i] = i, now.fine->positions[i], now.fine->velocities[i]);
    find_pulls(all, now.time, progress);
    fine_accelerations_.clear();
    for (const Pull& pull : pulls_) fine_accelerations_.emplace_back(pull.acceleration, pull.potential);
    evaluated_at_ = now.fine;
    return fine_accelerations_;
  }

  const Array& accelerations(const Phase& now, Progress& progress) override {
    const std::span<const glm::dvec4> fine = fine_accelerations(now, progress);
    return accelerations_ = arrays_.upload({fine.begin(), fine.end()});
  }
  void forget_accelerations() override { evaluated_at_ = nullptr; }

 private:
  void take_block(const BlockSchedule& schedule, double time, double accuracy, std::vector<double>& steps,
                  Progress& progress) {
    // Small blocks are binaries, which take most steps of all. Correcting them twice costs little beside
    // predicting the rest, and makes each step nearly reversible, so that their energy does not creep.
    constexpr std::size_t kCorrectedTwice = 4;
    const std::span<const std::uint32_t> active = schedule.active();
    for (int left = active.size() <= kCorrectedTwice ? 2 : 1; left > 0; --left) {
      find_pulls(active, time, progress);
      for (const std::uint32_t row : active) {
        const Motion start = bodies_.motion(row);
        const Pull& end = pulls_[row];
        const double h = schedule.step_of(row);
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
                                potentials_.step_near_cusps(position, velocity, softenings_[row]));
          bodies_.set_motion(row, schedule.now(), {position, velocity, end.acceleration, end.jerk, residue});
        }
      }
    }
  }

  void find_pulls(std::span<const std::uint32_t> rows, double time, Progress& progress) {
    constexpr std::size_t kPairsWorthThreads = 6000;
    constexpr std::size_t kRowsAtOnce = 2048;
    const auto find = [&](std::uint32_t row) {
      pulls_[row] = bodies_.pull_on(row);
      if (!potentials_.empty()) add_external(row, time, pulls_[row]);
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

  /// The jerk is a central difference along the orbit, over a time in which the pull changes by about 1e-5.
  void add_external(std::uint32_t row, double time, Pull& pull) const {
    const Vec3 x = bodies_.position(row);
    const Vec3 v = bodies_.velocity(row);
    const auto field = [&](double later) {
      return Vec3(potentials_.at(x + later * v, time + later, softenings_[row]));
    };
    const Vec3 here = field(0);
    const double size = glm::length(x) + 1e-3;
    const double h = 1e-5 * size / std::sqrt(glm::dot(v, v) + size * glm::length(here));
    pull.acceleration += here;
    if (std::isfinite(h)) pull.jerk += (field(h) - field(-h)) / (2 * h);
  }

  [[nodiscard]] Array present_positions() const {
    BigVector<Record> records(masses_.size());
    for (std::size_t i = 0; i < records.size(); ++i) records[i] = Record(bodies_.position(i), masses_[i]);
    return arrays_.upload(std::move(records));
  }

  /// No step is short enough for unsoftened bodies that meet, so this one counts as having diverged.
  [[nodiscard]] Phase collision(const Phase& now, double length) const {
    return {now.positions, arrays_.upload(BigVector<Record>(masses_.size(), Record(NAN))), now.time + length,
            now.fine};
  }

  ArrayOps& arrays_;
  const ExternalPotentials& potentials_;
  WorkMeter* work_;
  cpu::MovingBodies bodies_;
  std::vector<Pull> pulls_;  // each body's latest
  std::vector<double> masses_, softenings_;
  std::shared_ptr<const FineState> evaluated_at_;  // null unless all of `pulls_` are for this
  std::vector<glm::dvec4> fine_accelerations_;
  Array accelerations_;
};

}  // namespace

std::unique_ptr<Stepper> make_hermite(const StepperInput& input) { return std::make_unique<Hermite>(input); }

}  // namespace sombrero
