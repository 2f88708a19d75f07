#include "studio/history.h"

#include "engine/fitting.h"
#include "sombrero/engine/diagnostics.h"

namespace sombrero::studio {
namespace {

constexpr std::size_t kMostSamples = 400;
constexpr std::size_t kMostTimings = 120;

double median_separation(Simulation& first, Simulation& second) {
  const bool on_cpu = first.device() == Device::cpu && second.device() == Device::cpu;
  const std::vector<std::size_t> chosen = spread_sample(first.size(), on_cpu ? 20'000 : 600);
  const std::vector<std::uint32_t> indices(chosen.begin(), chosen.end());
  const std::shared_ptr<RecordSample> here = first.sample(first.position_records(), indices);
  const std::shared_ptr<RecordSample> there = second.sample(second.position_records(), indices);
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
  const Energies totals = measure_energies(main, progress);
  std::vector<double> energies = {totals.total()};
  if (second != nullptr) {
    const Energies of_second = measure_energies(*second, progress);
    energies.push_back(of_second.total());
  }
  // A total near zero, as on a parabolic orbit, is no yardstick.
  if (energy_unit_ == 0) energy_unit_ = std::max(std::abs(energies[0]), 0.1 * totals.kinetic);

  Sample sample{main.time(), samples_.empty() ? std::array<double, 2>{} : samples_.back().energy_drift,
                second == nullptr ? NAN : median_separation(main, *second)};
  for (std::size_t run = 0; run < std::min(last_energies_.size(), energies.size()) && energy_unit_ > 0; ++run)
    sample.energy_drift[run] += (energies[run] - last_energies_[run]) / energy_unit_;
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
