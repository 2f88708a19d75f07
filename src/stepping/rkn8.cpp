// The stepper for test particles in hosts, on the CPU. Each particle keeps to its own steps, which may be far
// longer than an interval, and the store shows it at the interval's end by a side step. So neither dt nor the
// times of outputs change an orbit. Free hosts and modules that push particles act once an interval, and then
// every orbit starts anew from its end.

#include <bit>

#include "compute/cpu/ordered_sum.h"
#include "physics/hosts/host_forces.h"
#include "physics/hosts/host_paths.h"
#include "physics/orbits/test_orbits.h"
#include "scene/test_particles.h"
#include "stepping/test_particle_work.h"

namespace sombrero {
namespace {

/// An integer that a double holds exactly.
double checksum_of_motion(const Vec3& position, const Vec3& velocity) {
  std::uint64_t sum = 0;
  for (const double value : {position.x, position.y, position.z, velocity.x, velocity.y, velocity.z})
    sum = std::rotl(sum, 29) * 0x9E3779B97F4A7C15 + std::bit_cast<std::uint64_t>(value);
  return static_cast<double>(sum * 0x9E3779B97F4A7C15 >> 12);
}

class Rkn8 final : public Stepper {
 public:
  using Stepper::Stepper;

  void advance(Store& state, const Interval& interval, Progress& progress) override {
    const TestParticleWork work_done(*this, state, interval.start);
    const std::size_t bodies = count_ + hosts->free_hosts().size();
    if (!state.has(kOrbits) || !state.has(kOrbitStamps)) {
      state.set(kOrbits, host_array(BigVector<TestOrbit>(bodies, TestOrbit())));
      state.set(kOrbitStamps, host_array(BigVector<OrbitStamp>(bodies, {0, -1})));
    }
    const std::span<Vec3> positions = state.edit(kPositions64), velocities = state.edit(kVelocities64);
    const std::span<TestOrbit> orbits = state.edit(kOrbits).first(count_);
    const std::span<OrbitStamp> stamps = state.edit(kOrbitStamps);
    const bool continues = keeps_own_steps();
    const double clock_rounding = 1e-12 * (std::abs(interval.start) + std::abs(interval.length));
#pragma omp parallel for if (count_ > kRecordsWorthThreads)
    for (std::size_t i = 0; i < count_; ++i) {
      if (continues && std::abs(stamps[i].time - interval.start) <= clock_rounding &&
          stamps[i].checksum == checksum_of_motion(positions[i], velocities[i]))
        continue;
      orbits[i] = {positions[i], velocities[i], interval.start,
                   context.steps_are_fixed ? 2 * std::abs(interval.length) : orbits[i].step};
    }

    std::optional<HostPaths> paths;
    if (bodies > count_) {
      std::vector<HostMotion> free;
      for (std::size_t i = count_; i < bodies; ++i) free.push_back({positions[i], velocities[i]});
      free = paths.emplace(*hosts, free, interval.start, interval.end).end();
      for (std::size_t i = count_; i < bodies; ++i) {
        positions[i] = free[i - count_].position;
        velocities[i] = free[i - count_].velocity;
      }
    }
    const double tolerance =
        context.steps_are_fixed ? HUGE_VAL : step_tolerance_of(context.scene, Device::cpu);
    monitor.count(integrate_orbits({*hosts,
                                    paths ? &*paths : nullptr,
                                    orbits,
                                    {&interval.end, 1},
                                    positions,
                                    velocities,
                                    host_forces->softenings(),
                                    tolerance},
                                   progress),
                  0);

    const std::span<const Record> before = state.view(kPositions);
    BigVector<Record> rounded_positions(bodies), rounded_velocities(bodies);
#pragma omp parallel for if (bodies > kRecordsWorthThreads)
    for (std::size_t i = 0; i < bodies; ++i) {
      stamps[i] = {interval.end, checksum_of_motion(positions[i], velocities[i])};
      rounded_positions[i] = Record(positions[i], before[i].w);
      rounded_velocities[i] = Record(velocities[i], 0);
    }
    state.set(kPositions, host_array(std::move(rounded_positions)));
    state.set(kVelocities, host_array(std::move(rounded_velocities)));
    work_done.add_to(state, interval.end);
  }

  /// Enough that the passes over the arrays cost little, but few enough for checkpoints to come in time.
  [[nodiscard]] std::int64_t steps_at_once() const override {
    return keeps_own_steps()
               ? std::clamp<std::int64_t>(1'000'000'000 / static_cast<std::int64_t>(count_), 16, 4096)
               : 1;
  }

  /// The particles exert no force, so no method need run.
  std::span<const glm::dvec4> accelerations64(const Store& state, double time,
                                              Progress& /*progress*/) override {
    if (!hosts->free_hosts().empty()) return {};
    if (const Array& positions = state.entry(kPositions64).array;
        evaluated_for_ != positions || evaluated_time_ != time) {
      accelerations64_ = hosts->at_each(state.view(kPositions64), time, host_forces->softenings());
      for (glm::dvec4& acceleration : accelerations64_) acceleration.w = 0;
      evaluated_for_ = positions;
      evaluated_time_ = time;
    }
    return accelerations64_;
  }

  const Array& accelerations(const Store& state, double time, Progress& progress) override {
    const std::span<const glm::dvec4> precise = accelerations64(state, time, progress);
    if (precise.empty()) return Stepper::accelerations(state, time, progress);
    return rounded_accelerations_ = host_array(BigVector<Record>(precise.begin(), precise.end()));
  }

  void forget_accelerations() override {
    Stepper::forget_accelerations();
    evaluated_for_.reset();
  }

 private:
  [[nodiscard]] bool keeps_own_steps() const {
    return !context.steps_are_fixed && hosts->free_hosts().empty() &&
           std::ranges::none_of(modules, [](const auto& module) { return module->moves_bodies(); });
  }

  std::size_t count_ = context.setup.count;
  Array evaluated_for_;  // the positions, which are copied before an edit while this holds them
  double evaluated_time_ = 0;
  std::vector<glm::dvec4> accelerations64_;
  Array rounded_accelerations_;
};

}  // namespace

std::unique_ptr<Stepper> make_rkn8(const StepperInput& input) { return std::make_unique<Rkn8>(input); }

}  // namespace sombrero
