#include "sombrero/engine/comparison.h"

#include "sombrero/engine/fitting.h"
#include "sombrero/engine/methods.h"
#include "sombrero/engine/reference.h"

namespace sombrero {
namespace {

/// Particles in solver units, with the true accelerations of some of them.
class Trial {
 public:
  Trial(const Scene& scene, const Particles& particles) : bodies_(particles.size()) {
    const Frame frame(scene, particles);
    for (std::size_t i = 0; i < bodies_.size(); ++i)
      bodies_[i] = frame.position_record(particles.position[i], particles.mass[i]);
    setup_ = make_force_setup(scene, frame, particles, bodies_);
  }

  Measurement measure(const Contender& contender, Progress& progress) {
    constexpr int kMostRepeats = 7;
    constexpr double kEnoughSeconds = 1;
    Measurement result{contender.method, contender.device, bodies_.size(), HUGE_VAL};
    const std::unique_ptr<Backend> backend = make_backend(contender.method, contender.device, setup_);
    const Array positions = backend->upload(bodies_);
    Array forces;
    // The first evaluation also pays for shader compiling and page faults, so there are always two.
    const Stopwatch total;
    for (int repeat = 0; repeat < kMostRepeats && (repeat < 2 || total.seconds() < kEnoughSeconds);
         ++repeat) {
      forces = nullptr;
      backend->wait();
      const Stopwatch watch;
      forces = backend->accelerations(positions, progress);
      backend->wait();
      result.seconds = std::min(result.seconds, watch.seconds());
    }
    find_errors(backend->read(forces), result, progress);
    return result;
  }

 private:
  void find_errors(std::span<const Record> forces, Measurement& result, Progress& progress) {
    if (targets_.empty()) {
      targets_ = spread_sample(bodies_.size(), bodies_.size() > 2'000'000 ? 300 : 1000);
      exact_ = reference_accelerations(setup_, bodies_, targets_, progress);
    }
    std::vector<double> errors;
    for (std::size_t t = 0; t < targets_.size(); ++t) {
      const double size = glm::length(exact_[t]);
      if (size > 0) errors.push_back(glm::distance(Vec3(forces[targets_[t]]), exact_[t]) / size);
    }
    if (errors.empty()) return;
    std::ranges::sort(errors);
    result.error_median = errors[errors.size() / 2];
    result.error_p99 = errors[errors.size() * 99 / 100];
  }

  BigVector<Record> bodies_;
  ForceSetup setup_;
  std::vector<std::size_t> targets_;
  std::vector<Vec3> exact_;
};

/// Tries growing samples, until one shows that the whole set is affordable or is itself long enough to trust.
std::optional<Measurement> extrapolate_direct(const Scene& scene, const Particles& particles,
                                              const Contender& contender, Progress& progress, double limit) {
  for (std::size_t count = 4096; 2 * count <= particles.size(); count *= 2) {
    Measurement sample = Trial(scene, thinned(particles, count)).measure(contender, progress);
    const double estimate =
        sample.seconds * square(static_cast<double>(particles.size()) / static_cast<double>(count));
    if (estimate <= limit) break;
    if (sample.seconds < limit / 12) continue;
    sample.seconds = estimate;
    sample.extrapolated_from = std::exchange(sample.particles, particles.size());
    return sample;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Measurement> compare_methods(const Scene& scene, const Particles& particles,
                                         std::span<const Contender> contenders, Progress& progress,
                                         double direct_limit) {
  Trial trial(scene, particles);
  std::vector<Measurement> results;
  for (Contender contender : contenders) {
    contender.device = resolve_device(contender.device, particles.size());
    std::optional<Measurement> estimate;
    if (contender.method == Method::direct)
      estimate = extrapolate_direct(scene, particles, contender, progress, direct_limit);
    results.push_back(estimate ? *estimate : trial.measure(contender, progress));
  }
  return results;
}

std::optional<double> speed_up(const Measurement& measurement, std::span<const Measurement> all) {
  std::optional<double> ratio;
  for (const Measurement& other : all) {
    if (other.method != Method::direct || other.particles != measurement.particles) continue;
    ratio = std::min(ratio.value_or(HUGE_VAL), other.seconds / measurement.seconds);
  }
  return ratio;
}

}  // namespace sombrero
