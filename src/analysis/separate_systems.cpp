// Systems are the density peaks of a sample of the visible particles. Each sampled particle joins its nearest
// denser neighbour, and two peaks merge unless the saddle between them is deep, as in HOP (Eisenstein and Hut
// 1998).

#include "analysis/separate_systems.h"

#include <map>
#include <numeric>

#include "analysis/weights.h"
#include "engine/fitting.h"
#include "numerics/quantile.h"

namespace sombrero {
namespace {

constexpr std::size_t kSampled = 1024;
constexpr std::size_t kSampleNeighbours = 24;  // which is also the smallest system that the sample shows

struct SampledParticle {
  std::size_t row;
  Vec3 position;
  double radius = 0;  // that holds its neighbours
  std::array<std::size_t, kSampleNeighbours> neighbours{};
};

struct System {
  Vec3 peak;
  double mass = 0;
  std::vector<double> distances = {};  // of its members from the peak
  double mean_row = 0;
  double radius = 0;  // the median of the distances
};

std::vector<SampledParticle> sample_of_visible(const ParticleView& particles,
                                               const std::vector<std::uint32_t>& rows, double box) {
  std::vector<std::uint32_t> visible = rows;
  std::erase_if(visible, [&](std::size_t i) {
    return particles.columns.component[i] == Component::halo ||
           particles.columns.component[i] == Component::black_hole;
  });
  const std::vector<std::uint32_t>& pool =
      visible.size() >= std::min(rows.size() / 2, kSampled / 4) ? visible : rows;
  if (pool.size() < 2 * kSampleNeighbours) return {};
  std::vector<SampledParticle> sample;
  for (const std::size_t k : spread_sample(pool.size(), kSampled))
    sample.push_back({pool[k], particles.position[pool[k]]});
#pragma omp parallel for
  for (std::size_t i = 0; i < sample.size(); ++i) {
    std::vector<std::pair<double, std::size_t>> others(sample.size());
    for (std::size_t j = 0; j < sample.size(); ++j) {
      const Vec3 gap = nearest_image(sample[j].position - sample[i].position, box);
      others[j] = {glm::dot(gap, gap), j};
    }
    std::ranges::partial_sort(others, others.begin() + kSampleNeighbours);
    sample[i].radius = std::sqrt(others[kSampleNeighbours - 1].first);
    for (std::size_t k = 0; k < kSampleNeighbours; ++k) sample[i].neighbours[k] = others[k].second;
  }
  return sample;
}

/// For each sampled particle, the index of its peak.
std::vector<std::size_t> peaks_of(const std::vector<SampledParticle>& sample) {
  constexpr double kLeastContrast = 2.5;  // of the saddle's radius over the peak's; noise gives up to 1.7
  std::vector<std::size_t> order(sample.size()), peaks(sample.size(), sample.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return sample[i].radius; });
  for (const std::size_t i : order) {
    peaks[i] = i;
    for (const std::size_t j : sample[i].neighbours) {
      if (peaks[j] == sample.size() || peaks[j] == peaks[i]) continue;
      const bool is_denser = sample[peaks[j]].radius <= sample[peaks[i]].radius;
      const std::size_t high = peaks[is_denser ? j : i], low = peaks[is_denser ? i : j];
      if (sample[i].radius <= kLeastContrast * sample[low].radius) std::ranges::replace(peaks, low, high);
    }
  }
  return peaks;
}

/// The most massive first. A clump or a ring within a galaxy is counted as part of that.
std::vector<System> systems_of(const ParticleView& particles, const std::vector<SampledParticle>& sample,
                               double box) {
  constexpr double kLeastSeparation = 1.5;  // over the sum of two median radii
  const auto distance = [&](const Vec3& a, const Vec3& b) { return glm::length(nearest_image(a - b, box)); };
  const std::vector<std::size_t> peaks = peaks_of(sample);
  std::map<std::size_t, System> by_peak;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    System& system = by_peak.try_emplace(peaks[i], System{sample[peaks[i]].position}).first->second;
    system.mass += weight_of(particles.columns, sample[i].row);
    system.distances.push_back(distance(sample[i].position, system.peak));
    system.mean_row +=
        (static_cast<double>(i) - system.mean_row) / static_cast<double>(system.distances.size());
  }
  std::vector<System> candidates, systems;
  for (auto& [peak, system] : by_peak) {
    system.radius = quantile(system.distances, 0.5);
    if (system.distances.size() >= kSampleNeighbours) candidates.push_back(std::move(system));
  }
  std::ranges::stable_sort(candidates, std::greater(), &System::mass);
  for (System& candidate : candidates) {
    const auto owner = std::ranges::find_if(systems, [&](const System& system) {
      return distance(system.peak, candidate.peak) <= kLeastSeparation * (system.radius + candidate.radius);
    });
    if (owner == systems.end()) {
      systems.push_back(std::move(candidate));
    } else {
      owner->mass += candidate.mass;
    }
  }
  std::ranges::stable_sort(systems, std::greater(), &System::mass);
  return systems;
}

}  // namespace

std::vector<std::vector<std::uint32_t>> separate_systems(const Scene& scene, const ParticleView& particles,
                                                         std::vector<std::uint32_t> rows) {
  constexpr double kNearlyAsMassive = 0.8;
  std::vector<System> systems =
      systems_of(particles, sample_of_visible(particles, rows, scene.periodic), scene.periodic);
  std::vector<std::vector<std::uint32_t>> members(std::max<std::size_t>(systems.size(), 1));
  if (systems.size() < 2) {
    members[0] = std::move(rows);
    return members;
  }
  for (auto next = systems.begin(); next != systems.end(); ++next) {
    const auto chosen = std::ranges::min_element(next, systems.end(), {}, [&](const System& system) {
      return system.mass >= kNearlyAsMassive * next->mass ? system.mean_row : HUGE_VAL;
    });
    std::rotate(next, chosen, chosen + 1);
  }
  // A particle belongs to the system with the strongest tide there, M / r^3.
  for (const std::uint32_t row : rows) {
    const auto owner = std::ranges::min_element(systems, {}, [&](const System& system) {
      const double r = glm::length(nearest_image(particles.position[row] - system.peak, scene.periodic));
      return r * r * r / system.mass;
    });
    members[owner - systems.begin()].push_back(row);
  }
  return members;
}

bool lacks_galaxy_labels(const Scene& scene, const Particles& particles) {
  return scene.galaxies.empty() && scene.periodic == 0 && particles.galaxy_count() == 1;
}

std::size_t count_galaxies(const Scene& scene, const ParticleView& particles) {
  if (!lacks_galaxy_labels(scene, particles.columns)) return particles.columns.galaxy_count();
  std::vector<std::uint32_t> rows(particles.size());
  std::iota(rows.begin(), rows.end(), 0);
  return std::max<std::size_t>(systems_of(particles, sample_of_visible(particles, rows, 0), 0).size(), 1);
}

}  // namespace sombrero
