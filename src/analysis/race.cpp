#include "analysis/race.h"

#include "engine/fitting.h"
#include "engine/force_timing.h"
#include "engine/solver_input.h"
#include "gravity/direct/direct_solver.h"
#include "gravity/force_errors.h"
#include "numerics/quantile.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/measures.h"

namespace sombrero {
namespace {

Particles with_equal_masses(Particles particles) {
  std::ranges::fill(particles.mass, 1.0);
  return particles;
}

/// The distance between neighbours around each particle, in the frame's units.
std::vector<double> spacings_of(const Scene& scene, const Particles& particles, const Frame& frame) {
  std::vector<double> spacings = local_densities(scene, with_equal_masses(particles));
  for (double& value : spacings) value = value > 0 ? std::pow(value, -1.0 / scene.axes()) / frame.length : 0;
  return spacings;
}

/// Each body becomes `multiple` lighter ones, spread over its spacing, so the density stays what it was.
SolverBodies multiplied(const SolverBodies& few, std::span<const double> spacings, std::size_t multiple) {
  BigVector<Record> bodies(few.bodies.size() * multiple);
#pragma omp parallel for
  for (std::size_t i = 0; i < few.bodies.size(); ++i) {
    Random random(multiple, i);
    for (std::size_t k = 0; k < multiple; ++k) {
      Record body = few.bodies[i];
      body.w /= static_cast<float>(multiple);
      for (int axis = 0; axis < few.setup.dimensions; ++axis) {
        body[axis] += static_cast<float>(spacings[i] * (2 * random.uniform() - 1));
        if (few.setup.periodic) body[axis] = wrap_coordinate(body[axis]);
      }
      bodies[i * multiple + k] = body;
    }
  }
  ForceSetup setup = derive_force_setup(few.setup, bodies, [&](std::size_t i) { return i / multiple; });
  return {std::move(setup), std::move(bodies)};
}

/// Times one lap after another, and estimates the next one's cost from those so far.
class LapTimer {
 public:
  LapTimer(const Contender& challenger, double seconds, Progress& progress)
      : challenger_(challenger), seconds_(seconds), progress_(progress) {}

  [[nodiscard]] bool has_time_for(std::size_t count) const {
    constexpr std::size_t kMostParticles = 4'000'000;      // so that the run beside it keeps its memory
    constexpr double kSecondsToMake = 1e-7;                // a particle, with its share of the check
    const double evaluations = repeats().min_count + 0.5;  // the half sets the solver up
    const double needed =
        evaluations * estimate_challenger(count).seconds + kSecondsToMake * static_cast<double>(count);
    return count <= kMostParticles && clock_.seconds() + needed < seconds_;
  }

  Race::Lap run_lap(const SolverBodies& input) {
    time_challenger(input);
    time_direct(input);
    return {estimate_direct(input.setup.count), challenger_results_.back()};
  }

  [[nodiscard]] Race::Lap estimate_lap(std::size_t count) const {
    return {estimate_direct(count), estimate_challenger(count)};
  }

 private:
  /// A GPU's first evaluation also compiles its shaders.
  [[nodiscard]] Repeats repeats() const {
    return {.min_count = challenger_.device == Device::gpu ? 2 : 1,
            .max_count = 5,
            .enough_seconds = seconds_ / 12};
  }

  static Measurement scaled(const Measurement& from, std::size_t count, double seconds) {
    return {from.method, from.device, count, seconds, NAN, NAN, count == from.particles ? 0 : from.particles};
  }

  [[nodiscard]] Measurement estimate_direct(std::size_t count) const {
    const double growth = static_cast<double>(count) / static_cast<double>(direct_.particles);
    return scaled(direct_, count, direct_.seconds * square(growth));
  }

  /// Along the line through the last two laps, since a blur has a cost for its images and one for each
  /// particle. With one lap, or two that noise has put in the wrong order, the whole cost counts as per
  /// particle.
  [[nodiscard]] Measurement estimate_challenger(std::size_t count) const {
    const Measurement& last = challenger_results_.back();
    Measurement before{};
    if (challenger_results_.size() > 1 && challenger_results_.rbegin()[1].seconds < last.seconds)
      before = challenger_results_.rbegin()[1];
    const double part = static_cast<double>(count - before.particles) /
                        static_cast<double>(last.particles - before.particles);
    return scaled(last, count, std::lerp(before.seconds, last.seconds, part));
  }

  void time_challenger(const SolverBodies& input) {
    ForceSum gravity = gravity_alone(challenger_.method, challenger_.device, input.setup);
    const TimedForces timed =
        time_accelerations(gravity, gravity.arrays().upload(input.bodies), repeats(), progress_);
    Measurement result{challenger_.method, challenger_.device, input.setup.count, timed.seconds, NAN, NAN};
    check(input, gravity.arrays().read(timed.forces), result);
    challenger_results_.push_back(std::move(result));
  }

  /// Compares with the SIMD direct sum, which is several times faster than the float64 reference.
  void check(const SolverBodies& input, std::span<const Record> forces, Measurement& result) const {
    constexpr std::size_t kPairs = 100'000'000;
    const std::vector<std::size_t> probes =
        spread_sample(input.setup.count, std::clamp<std::size_t>(kPairs / input.setup.count, 128, 1000));
    const BigVector<Record> exact = cpu::direct_at_bodies(input.setup, input.bodies, probes, progress_);
    for (std::size_t p = 0; p < probes.size(); ++p) {
      const double error =
          glm::distance(Vec3(forces[probes[p]]), Vec3(exact[p])) / glm::length(Vec3(exact[p]));
      if (std::isfinite(error)) result.errors.push_back(error);
    }
    if (result.errors.empty()) return;
    result.error_p99 = percentile_99(result.errors);
    result.error_median = result.errors[result.errors.size() / 2];
  }

  /// On all the bodies if that is quick, and else on ever more until a time is long enough to scale from.
  void time_direct(const SolverBodies& input) {
    constexpr std::size_t kFirstSample = 4096;
    const double longest = seconds_ / 8;
    const std::size_t all = input.setup.count;
    if (direct_.particles == 0) time_direct(input, std::min(all, kFirstSample));
    while (direct_.particles < all) {
      if (estimate_direct(all).seconds <= longest) return time_direct(input, all);
      if (direct_.seconds > longest / 8) return;
      time_direct(input, std::min(all, 2 * direct_.particles));
    }
  }

  /// Its time does not depend on which bodies it gets.
  void time_direct(const SolverBodies& input, std::size_t count) {
    const SolverBodies some = sample_for_timing(input.setup, input.bodies, count);
    ForceSum gravity = gravity_alone(Method::direct, challenger_.device, some.setup);
    const Array bodies = gravity.arrays().upload(some.bodies);
    direct_ = {Method::direct, challenger_.device, count,
               time_accelerations(gravity, bodies, repeats(), progress_).seconds};
  }

  Contender challenger_;
  double seconds_;
  Progress& progress_;
  Stopwatch clock_;
  Measurement direct_{};  // on the most bodies so far
  std::vector<Measurement> challenger_results_;
};

}  // namespace

std::vector<Measurement> Race::measurements() const {
  std::vector<Measurement> all;
  for (const Lap& lap : laps) all.insert(all.end(), {lap.direct, lap.challenger});
  return all;
}

Method blur_of(const Scene& scene) {
  return scene.method == Method::blur_classic ? Method::blur_classic : Method::blur;
}

Race run_race(const Scene& scene, const Particles& particles, const Contender& challenger, double seconds,
              Progress& progress, const std::function<void(const Race&)>& on_lap) {
  Race race{challenger, particles.size()};
  race.has_equal_masses = std::ranges::all_of(particles.mass, [](double mass) { return mass == 0; });
  if (on_lap) on_lap(race);
  LapTimer timer(challenger, seconds, progress);
  SolverInput input = race.has_equal_masses ? SolverInput(scene, with_equal_masses(particles))
                                            : SolverInput(scene, particles);
  input.setup.classic_memory = 0;  // one evaluation has no earlier image, and would be too faint
  std::vector<double> spacings;
  for (const std::size_t multiple : Race::kMultiples) {
    const std::size_t count = multiple * particles.size();
    if (multiple == 1) {
      race.laps.push_back(timer.run_lap(input));
    } else if (timer.has_time_for(count)) {
      if (spacings.empty()) spacings = spacings_of(scene, particles, input.frame);
      race.laps.push_back(timer.run_lap(multiplied(input, spacings, multiple)));
    } else {
      race.laps.push_back(timer.estimate_lap(count));
    }
    if (on_lap) on_lap(race);
  }
  return race;
}

}  // namespace sombrero
