#include "modules/sph/sph.h"

#include <omp.h>

#include "spatial/hilbert.h"

namespace sombrero::gas {

namespace {

Parameters parameters_of(const Scene& scene, const Frame& frame, double mass_unit) {
  Parameters parameters{scene.gas.model, scene.axes(), frame.periodic, static_cast<float>(scene.gas.gamma),
                        static_cast<float>(scene.gas.courant)};
  if (frame.periodic) parameters.max_support = 0.48F;  // so that only the nearest image is inside the kernel
  if (scene.gas.model != GasModel::galactic) return parameters;
  const double softening = scene.softening_of(Component::gas) / frame.length;
  parameters.min_support =
      std::clamp(static_cast<float>(softening / 2), parameters.min_support, parameters.max_support);
  // P >= N^(2/3) G (2 rho H)^2 / (pi gamma) keeps N = 10 kernels in a Jeans mass (Kim et al. 2016).
  const double depth = scene.dimensions == 2 ? scene.gas.thickness / frame.length : 1;
  parameters.jeans_factor =
      static_cast<float>(4 * std::cbrt(100.0) / (kPi * scene.gas.gamma) * mass_unit / frame.mass / depth);
  return parameters;
}

}  // namespace

Sph::Sph(const Scene& scene, const Frame& frame, Store& state)
    : parameters_(parameters_of(scene, frame, state.entry(kGas).mass_unit)), scratch_(omp_get_max_threads()) {
  {
    const std::span<const GasParticle> gas = state.view(kGas);
    const std::span<const Record> positions = state.view(kPositions);
    BigVector<Record> unsorted(gas.size());
    for_each_index(gas.size(), [&](std::size_t i) { unsorted[i] = positions[gas[i].row]; });
    const BigVector<cpu::KeyedIndex> order = cpu::hilbert_order(unsorted, parameters_.dimensions);
    BigVector<GasParticle> sorted(gas.size());
    positions_.resize(divide_up(gas.size(), cpu::BoxTree::kWidth) * cpu::BoxTree::kWidth);
    for_each_index(gas.size(), [&](std::size_t i) {
      sorted[i] = gas[order[i].index];
      positions_[i] = unsorted[order[i].index];
    });
    state.set(kGas, host_array(std::move(sorted)));
  }
  const std::span<const GasParticle> gas = particles = state.edit(kGas);
  for (std::size_t i = gas.size(); i < positions_.size(); ++i)
    positions_[i] = {glm::vec3(positions_[gas.size() - 1]), 1};
  sources_.resize(gas.size());
  steps_.resize(gas.size());
}

// An estimate that is too large costs far more than one that is too small.
void Sph::guess_supports() {
  constexpr std::size_t kEitherSide = 8;
  for_each_index(particles.size(), [&](std::size_t i) {
    std::array<float, 2 * kEitherSide + 1> distances{};
    std::size_t count = 0;
    for (std::size_t j = i - std::min(i, kEitherSide); j < std::min(i + kEitherSide + 1, particles.size());
         ++j)
      distances[count++] = glm::distance(glm::vec3(positions_[i]), glm::vec3(positions_[j]));
    std::nth_element(distances.begin(), distances.begin() + count / 2, distances.begin() + count);
    particles[i].support =
        std::clamp(1.3F * distances[count / 2], parameters_.min_support, parameters_.max_support);
  });
}

void Sph::sum(Sum kernel, const HubbleFlow& flow, std::size_t active, Progress& progress) {
  constexpr std::size_t kBlock = 256;
  constexpr std::size_t kBetweenReports = 512 * kBlock;
  const Fluid fluid{parameters_, flow, tree_, positions_, sources_, steps_, particles};
  tree_.fit(std::span(positions_).first(particles.size()));
  for (std::size_t begin = 0; begin < particles.size(); begin += kBetweenReports) {
    progress.report(progress.fraction());
    const std::size_t end = std::min(begin + kBetweenReports, particles.size());
#pragma omp parallel for schedule(dynamic) if (active > 32)
    for (std::size_t first = begin; first < end; first += kBlock)
      kernel(fluid, {first, std::min(first + kBlock, end)}, scratch_[omp_get_thread_num()]);
  }
}

std::vector<std::uint32_t> Sph::evaluate(const HubbleFlow& flow, Progress& progress) {
  const std::size_t active = std::ranges::count_if(steps_, [](float step) { return step >= 0; });
  if (active == 0) return {};
  sum(sum_densities, flow, active, progress);
  for_each_index(particles.size(), [&](std::size_t i) {
    if (!ends_step(i)) return;
    positions_[i].w = 1 / particles[i].support;
    set_source(i, particles[i].support, particles[i].density);
  });
  sum(sum_forces, flow, active, progress);

  std::vector<std::uint32_t> woken;
  for (Scratch& scratch : scratch_) {
    for (const auto& [i, step] : scratch.wakeups) {
      particles[i].wanted_step = std::min(particles[i].wanted_step, step);
      if (!ends_step(i)) woken.push_back(i);
    }
    scratch.wakeups.clear();
  }
  std::ranges::sort(woken);
  woken.erase(std::unique(woken.begin(), woken.end()), woken.end());
  return woken;
}

}  // namespace sombrero::gas
