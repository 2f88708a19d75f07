#include "engine/method_choice.h"

#include <fmt/format.h>

#include "engine/device_choice.h"
#include "engine/force_timing.h"
#include "engine/sampling.h"
#include "engine/solver_input.h"
#include "gravity/direct/direct_solver.h"
#include "gravity/force_errors.h"
#include "scene/combinations.h"

namespace sombrero {
namespace {

constexpr std::size_t kErrorProbes = 2048;
/// The probes' 99th percentile is uncertain by about 10%, so it must be below this fraction of the tolerance.
constexpr double kMargin = 0.8;
/// An approximate method must beat direct summation by more than the timing noise.
constexpr double kDirectTimeFactor = 0.8;

struct Candidate {
  Method method;
  Device device;
  double theta = 0;
  double seconds = HUGE_VAL;
  double error = 0;  // the 99th percentile
};

/// Runs candidates on one set of particles.
class MethodTrials {
 public:
  MethodTrials(const Scene& scene, const Particles& particles, Progress& progress)
      : input_(scene, particles),
        probes_(spread_sample(particles.size(), kErrorProbes)),
        progress_(progress) {}

  [[nodiscard]] Device device_for(Method method, Device allowed) const {
    return choose_device(method, allowed, input_.setup, input_.bodies).device;
  }

  /// Times direct summation on a sample that is large enough to keep the device busy, and scales the time by
  /// N^2.
  [[nodiscard]] Candidate run_direct(Device device) const {
    const SolverBodies sample =
        sample_for_timing(input_.setup, input_.bodies, device == Device::gpu ? 65'536 : 16'384);
    Candidate direct{Method::direct, device};
    evaluate(direct, sample);
    direct.seconds *= kDirectTimeFactor * square(static_cast<double>(input_.setup.count) /
                                                 static_cast<double>(sample.setup.count));
    return direct;
  }

  Candidate run(Candidate candidate) {
    if (exact_.empty()) {
      const BigVector<Record> exact = cpu::direct_at_bodies(input_.setup, input_.bodies, probes_, progress_);
      exact_ = std::vector<Vec3>(exact.begin(), exact.end());
    }
    input_.setup.theta = candidate.theta;
    const std::vector<Vec3> found = evaluate(candidate, input_);
    std::vector<double> errors;
    for (std::size_t p = 0; p < probes_.size(); ++p) {
      const double distance = glm::distance(found[p], exact_[p]);
      errors.push_back(
          distance == 0 ? 0 : (std::isfinite(distance) ? distance / glm::length(exact_[p]) : HUGE_VAL));
    }
    candidate.error = percentile_99(errors);
    return candidate;
  }

 private:
  /// Sets the candidate's time, and returns the accelerations of the probes that `input` includes.
  std::vector<Vec3> evaluate(Candidate& candidate, const SolverBodies& input) const {
    const Repeats repeats{
        .min_count = candidate.device == Device::gpu ? 2 : 1, .max_count = 4, .enough_seconds = 0.2};
    ForceSum gravity = gravity_alone(candidate.method, candidate.device, input.setup);
    const Array positions = gravity.arrays().upload(input.bodies);
    const TimedForces timed = time_accelerations(gravity, positions, repeats, progress_);
    candidate.seconds = timed.seconds;
    const std::span<const Record> records = gravity.arrays().read(timed.forces);
    std::vector<Vec3> found;
    for (const std::size_t probe : probes_) {
      if (probe < input.setup.count) found.emplace_back(records[probe]);
    }
    return found;
  }

  SolverInput input_;
  std::vector<std::size_t> probes_;
  std::vector<Vec3> exact_;
  Progress& progress_;
};

/// Searches for the largest theta, in hundredths, whose error is within `error`, assuming that the error goes
/// as theta^3. Theta shrinks by at most half per trial, and the search stops once the tree is too slow, so no
/// trial costs much more than the best method.
std::optional<Candidate> tune_tree(MethodTrials& trials, double error, double seconds_to_beat) {
  constexpr int kMaxTrials = 8;
  constexpr int kMaxTheta = 150;
  constexpr double kNearEnough = 0.8;
  std::optional<Candidate> best;
  int largest_passing = 0;
  int smallest_failing = kMaxTheta + 1;
  int theta = static_cast<int>(std::lround(100 * Scene().theta));
  for (int trial = 0; trial < kMaxTrials && largest_passing < theta && theta < smallest_failing; ++trial) {
    const Candidate tree = trials.run({Method::tree, Device::cpu, theta / 100.0});
    if (tree.error <= error) {
      best = tree;
      largest_passing = theta;
      if (tree.error > kNearEnough * error) break;
    } else {
      smallest_failing = theta;
      if (tree.seconds > seconds_to_beat) break;
    }
    const double change = std::clamp(std::cbrt((1 + kNearEnough) / 2 * error / tree.error), 0.5, 2.0);
    theta = std::min(static_cast<int>(theta * change), kMaxTheta);
    if (theta >= smallest_failing || theta < largest_passing)
      theta = (largest_passing + smallest_failing) / 2;
  }
  return best;
}

/// `devices` are those of direct and of blur.
Candidate fastest_within(double error, std::array<Device, 2> devices, bool allows_tree,
                         MethodTrials& trials) {
  Candidate best{Method::direct, devices[0]};
  const auto consider = [&](const Candidate& candidate) {
    if (candidate.error <= error && candidate.seconds < best.seconds) best = candidate;
  };
  consider(trials.run_direct(devices[0]));
  consider(trials.run({Method::blur, devices[1]}));
  if (allows_tree) {
    if (const std::optional<Candidate> tree = tune_tree(trials, error, best.seconds)) consider(*tree);
  }
  return best;
}

}  // namespace

void choose_method(Scene& scene, const Particles& particles, Progress& progress) {
  constexpr std::size_t kAlwaysDirect = 256;  // so few take microseconds by any method
  if (particles.size() <= kAlwaysDirect) {
    scene.method = Method::direct;
    return;
  }
  MethodTrials trials(scene, particles, progress);
  const double error = kMargin * scene.tolerance;
  const Device allowed = allowed_device(scene);
  // Each method is tried on the device that the run would then take, after the check of a new driver.
  std::array devices = {trials.device_for(Method::direct, allowed), trials.device_for(Method::blur, allowed)};
  if (devices[0] == Device::gpu && resolve_device(allowed, particles.size()) == Device::cpu)
    devices[0] = Device::cpu;  // blur's check has shown that the driver is wrong
  Candidate best{};
  try {
    best = fastest_within(error, devices, allowed != Device::gpu, trials);
  } catch (const GpuFailure&) {
    if (allowed != Device::automatic) throw;
    best = fastest_within(error, {Device::cpu, Device::cpu}, true, trials);
    scene.device = Device::cpu;
  }
  scene.method = best.method;
  if (best.method == Method::tree) scene.theta = best.theta;
}

std::string describe_choice(const Scene& chosen) {
  const std::string theta =
      chosen.method == Method::tree ? fmt::format(" with theta = {}", chosen.theta) : "";
  const std::string device =
      chosen.device == Device::automatic ? "" : fmt::format(" on the {}", name_of(chosen.device));
  const std::string why = chosen.method == Method::direct
                              ? "which is exact to rounding; no method was clearly faster at"
                              : "the fastest way here to keep 99% of force errors within";
  return fmt::format("auto picked {}{}{}, {} a tolerance of {:g}", name_of(chosen.method), theta, device, why,
                     chosen.tolerance);
}

}  // namespace sombrero
