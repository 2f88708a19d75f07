#include "engine/device_choice.h"

#include <omp.h>

#include <bit>

#include "compute/gl/context.h"
#include "engine/driver_cache.h"
#include "engine/force_timing.h"
#include "engine/methods.h"
#include "engine/sampling.h"
#include "engine/solver_input.h"
#include "gravity/distant_groups.h"
#include "numerics/quantile.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

constexpr const char* kWrongForces = "wrong_forces";

struct DeviceTrial {
  double seconds;
  std::vector<Record> forces;  // at a sample of the particles
};

DeviceTrial try_device(Method method, Device device, const SolverBodies& scene) {
  constexpr Repeats kRepeats{.min_count = 2, .max_count = 5, .enough_seconds = 0.15};
  ForceSum gravity = gravity_alone(method, device, scene.setup);
  const TimedForces timed =
      time_accelerations(gravity, gravity.arrays().upload(scene.bodies), kRepeats, Progress::unwatched());
  const std::span<const Record> all = gravity.arrays().read(timed.forces);
  DeviceTrial trial{timed.seconds};
  for (const std::size_t i : spread_sample(all.size(), 1000)) trial.forces.push_back(all[i]);
  return trial;
}

/// The 90th percentile of the force differences, each relative to that force plus a tenth of the median
/// force. Rounding and blur's choice of bricks stay far below kMaxDisagreement, even where forces cancel.
double disagreement(const std::vector<Record>& trusted, const std::vector<Record>& found) {
  std::vector<double> magnitudes;
  magnitudes.reserve(trusted.size());
  for (const Record& force : trusted) magnitudes.push_back(glm::length(glm::dvec4(force)));
  const double typical = quantile(magnitudes, 0.5);
  std::vector<double> differences;
  for (std::size_t i = 0; i < trusted.size(); ++i) {
    const double error = glm::distance(glm::dvec4(trusted[i]), glm::dvec4(found[i]));
    if (!std::isfinite(error)) return HUGE_VAL;
    differences.push_back(error == 0 ? 0 : error / (glm::length(glm::dvec4(trusted[i])) + 0.1 * typical));
  }
  return quantile(differences, 0.9);
}

constexpr double kMaxDisagreement = 0.03;

/// A cache key with everything that decides which device is faster. The particle count is rounded up to a
/// power of two.
std::string timing_key(Method method, const ForceSetup& setup) {
  std::string key =
      fmt::format("{}_{}d_{}_{}_under_{}_threads_{}", name_of(method), setup.dimensions,
                  setup.periodic ? "periodic" : "open", setup.law.is_newtonian() ? "newton" : "power",
                  std::bit_ceil(setup.count + 1), omp_get_max_threads());
  std::ranges::replace(key, '-', '_');
  return key;
}

DeviceChoice reject_gpu(const std::string& card) {
  return {Device::cpu,
          fmt::format("auto took the CPU, since the forces of {} disagree with it. Please report this "
                      "with `sombrero bench --report FILE`; delete {} to try the card again",
                      card, driver_cache_path())};
}

DeviceChoice compare_devices(Method method, const ForceSetup& setup, std::span<const Record> bodies) {
  const std::string& card = gl::require_device().renderer;
  const std::string key = timing_key(method, setup);
  std::string winner = read_driver_cache(key);
  std::string reason = "as timed before";
  if (winner != "cpu" && winner != "gpu") {
    const SolverBodies scene =
        sample_for_timing(setup, bodies, descriptor_of(method).is_quadratic ? 32'768 : 1'000'000);
    const DeviceTrial gpu = try_device(method, Device::gpu, scene);
    const DeviceTrial cpu = try_device(method, Device::cpu, scene);
    if (disagreement(cpu.forces, gpu.forces) > kMaxDisagreement) {
      write_driver_cache(kWrongForces, key);
      return reject_gpu(card);
    }
    winner = gpu.seconds < cpu.seconds ? "gpu" : "cpu";
    reason =
        fmt::format("{:.3g} ms against {:.3g} for {} particles", 1000 * std::min(gpu.seconds, cpu.seconds),
                    1000 * std::max(gpu.seconds, cpu.seconds), scene.setup.count);
    write_driver_cache(key, winner);
  }
  if (winner == "gpu")
    return {Device::gpu, fmt::format("auto took {}, which is faster than the CPU: {}", card, reason)};
  return {Device::cpu, fmt::format("auto took the CPU, which is faster than {}: {}", card, reason)};
}

}  // namespace

bool is_driver_distrusted() { return !read_driver_cache(kWrongForces).empty(); }

DeviceChoice choose_device(Method method, Device wanted, const ForceSetup& setup,
                           std::span<const Record> bodies) {
  require_runs_on(method, wanted);
  if (wanted != Device::automatic) return {wanted};
  if (!runs_on(method, Device::gpu) || !is_gpu_worth_trying(bodies.size())) return {Device::cpu};
  if (has_distant_cluster(setup, bodies))
    return {Device::cpu,
            "auto took the CPU, since a compact group far from the rest needs float64 positions"};
  const std::string& card = gl::require_device().renderer;
  if (is_driver_distrusted()) return reject_gpu(card);
  try {
    return compare_devices(method, setup, bodies);
  } catch (const GpuFailure& failure) {
    return {Device::cpu, fmt::format("auto took the CPU, since {} failed: {}", card, failure.what())};
  }
}

}  // namespace sombrero
