#include "studio/history.h"

#include "analysis/energy_check.h"
#include "engine/fitting.h"
#include "engine/simulation_access.h"
#include "particles/row_map.h"

namespace sombrero::studio {
namespace {

constexpr std::size_t kMostSamples = 400;
constexpr std::size_t kMostTimings = 120;

double median_separation(Simulation& first, Simulation& second) {
  const bool on_cpu = first.device() == Device::cpu && second.device() == Device::cpu;
  const RowMap in_second(*first.state().columns, *second.state().columns);
  std::vector<std::uint32_t> indices, others;
  for (const std::size_t row : spread_sample(first.size(), on_cpu ? 20'000 : 600)) {
    const std::optional<std::uint32_t> other = in_second(row);
    if (!other) continue;
    indices.push_back(row);
    others.push_back(*other);
  }
  if (indices.empty()) return NAN;
  const std::shared_ptr<RecordSample> here = first.arrays().sample(first.state().positions(), indices);
  const std::shared_ptr<RecordSample> there = second.arrays().sample(second.state().positions(), others);
  std::vector<glm::dvec2> gaps;
  for (std::size_t k = 0; k < indices.size(); ++k) {
    const Vec3 gap =
        first.frame().position_of(here->fetch_all()[k]) - second.frame().position_of(there->fetch_all()[k]);
    gaps.emplace_back(glm::length(nearest_image(gap, first.scene().periodic)), 1);
  }
  return weighted_quantile(gaps, 0.5);
}

}  // namespace

void History::measure(Simulation& main, Simulation* second, Progress& progress) {
  Sample sample{main.time(), samples_.empty() ? std::array<double, 2>{} : samples_.back().energy_drift,
                second == nullptr ? NAN : median_separation(main, *second)};
  std::vector<double> energies;
  for (Simulation* simulation : {&main, second}) {
    if (simulation == nullptr) continue;
    const std::size_t run = energies.size();
    const Energies now = measure_energies(*simulation, progress);
    energies.push_back(now.conserved());
    double& unit = energy_units_[run];
    if (simulation->scene().cosmology.expands()) {
      const double before =
          std::exchange(unit, now.scale_factor * cosmological_reference_energy(*simulation, now));
      sample.energy_drift[run] *= before / unit;
    } else if (unit == 0) {
      // A total near zero, as on a parabolic orbit, cannot serve as the reference energy.
      unit = run > 0 ? energy_units_[0] : std::max(std::abs(now.total()), 0.1 * now.kinetic);
    }
    if (run < last_energies_.size() && unit > 0)
      sample.energy_drift[run] += (energies[run] - last_energies_[run]) / unit;
  }
  last_energies_ = std::move(energies);

  samples_.push_back(sample);
  if (samples_.size() > kMostSamples) {
    std::size_t closest = 1;
    const auto gap_around = [&](std::size_t i) {
      return std::abs(samples_[i + 1].time - samples_[i - 1].time);
    };
    for (std::size_t i = 2; i + 1 < samples_.size(); ++i)
      closest = gap_around(i) < gap_around(closest) ? i : closest;
    samples_.erase(samples_.begin() + static_cast<std::ptrdiff_t>(closest));
  }
}

void History::add(const Timing& timing) {
  if (timings_.size() == kMostTimings) timings_.erase(timings_.begin());
  timings_.push_back(timing);
}

bool History::forget_after(double time, double direction) {
  const std::size_t before = samples_.size() + timings_.size();
  while (!samples_.empty() && direction * (samples_.back().time - time) > 0) samples_.pop_back();
  while (!timings_.empty() && direction * (timings_.back().time - time) > 0) timings_.pop_back();
  return samples_.size() + timings_.size() < before;
}

}  // namespace sombrero::studio
