#include "sombrero/engine/comparison.h"

#include <fmt/format.h>

#include <map>

#include "engine/device_choice.h"
#include "engine/fitting.h"
#include "engine/force_timing.h"
#include "engine/methods.h"
#include "engine/solver_input.h"
#include "gravity/force_errors.h"
#include "gravity/reference.h"

namespace sombrero {
namespace {

/// Particles in solver units, with the true accelerations of some of them.
class Trial {
 public:
  Trial(const Scene& scene, const Particles& particles) : input_(scene, particles) {}

  [[nodiscard]] Device device_for(const Contender& contender) const {
    return choose_device(contender.method, contender.device, input_.setup, input_.bodies).device;
  }

  Measurement measure(const Contender& contender, Progress& progress) {
    constexpr Repeats kRepeats{.min_count = 2, .max_count = 7, .enough_seconds = 1};
    ForceSum gravity = gravity_alone(contender.method, contender.device, input_.setup);
    const TimedForces timed =
        time_accelerations(gravity, gravity.arrays().upload(input_.bodies), kRepeats, progress);
    Measurement result{contender.method, contender.device, input_.bodies.size(), timed.seconds};
    find_errors(gravity.arrays().read(timed.forces), result, progress);
    return result;
  }

 private:
  void find_errors(std::span<const Record> forces, Measurement& result, Progress& progress) {
    if (targets_.empty()) {
      targets_ = spread_sample(input_.bodies.size(), input_.bodies.size() > 2'000'000 ? 300 : 1000);
      exact_ = reference_accelerations(input_.setup, input_.bodies, targets_, progress);
    }
    std::vector<double>& errors = result.errors;
    for (std::size_t t = 0; t < targets_.size(); ++t) {
      const double size = glm::length(exact_[t]);
      if (size > 0) errors.push_back(glm::distance(Vec3(forces[targets_[t]]), exact_[t]) / size);
    }
    if (errors.empty()) return;
    result.error_p99 = percentile_99(errors);
    result.error_median = errors[errors.size() / 2];
  }

  SolverInput input_;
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
                                         double direct_limit, const OnMeasured& on_measured) {
  Trial trial(scene, particles);
  std::vector<Measurement> results;
  for (Contender contender : contenders) {
    contender.device = trial.device_for(contender);
    std::optional<Measurement> estimate;
    if (descriptor_of(contender.method).is_quadratic)
      estimate = extrapolate_direct(scene, particles, contender, progress, direct_limit);
    results.push_back(estimate ? *estimate : trial.measure(contender, progress));
    if (on_measured) on_measured(results.back());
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

std::optional<double> crossover(const Contender& challenger, std::span<const Measurement> all) {
  std::map<std::size_t, double> leads;  // ln(direct's time / the challenger's), by count
  for (const Measurement& own : all) {
    for (const Measurement& exact : all) {
      if (own.contender() == challenger &&
          exact.contender() == Contender{Method::direct, challenger.device} &&
          own.particles == exact.particles)
        leads[own.particles] = std::log(exact.seconds / own.seconds);
    }
  }
  const auto behind =
      std::find_if(leads.rbegin(), leads.rend(), [](const auto& lead) { return lead.second <= 0; });
  if (behind == leads.rend() || behind == leads.rbegin()) return std::nullopt;
  const auto ahead = std::prev(behind);
  return std::exp(std::lerp(std::log(behind->first), std::log(ahead->first),
                            behind->second / (behind->second - ahead->second)));
}

std::vector<std::int64_t> sweep_counts(std::int64_t largest) {
  std::vector<std::int64_t> counts;
  for (std::int64_t decade = 100; decade < largest; decade *= 10) {
    for (const std::int64_t factor : {2, 5, 10}) {
      if (5 * factor * decade < 4 * largest) counts.push_back(factor * decade);
    }
  }
  counts.push_back(largest);
  return counts;
}

std::string measurements_csv(std::span<const Measurement> all) {
  std::string text = "method,device,particles,seconds,speed_up,error_median,error_p99,extrapolated\n";
  const auto cell = [](double value) { return std::isnan(value) ? "" : fmt::format("{}", value); };
  for (const Measurement& row : all) {
    const std::optional<double> ratio = speed_up(row, all);
    text += fmt::format("{},{},{},{},{},{},{},{}\n", name_of(row.method), name_of(row.device), row.particles,
                        row.seconds, cell(ratio.value_or(NAN)), cell(row.error_median), cell(row.error_p99),
                        row.extrapolated_from > 0);
  }
  return text;
}

}  // namespace sombrero
