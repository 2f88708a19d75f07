#include "physics/gas/sph.h"

#include <omp.h>

#include "spatial/hilbert.h"

namespace sombrero::gas {

Law law_of(const Scene& scene, const Frame& frame, double mass_unit) {
  Law law{scene.gas.model, scene.axes(), frame.periodic, static_cast<float>(scene.gas.gamma),
          static_cast<float>(scene.gas.courant)};
  if (frame.periodic) law.most_support = 0.48F;  // so that only the nearest image is within reach
  if (scene.gas.model != GasModel::galactic) return law;
  const double softening = scene.softening_of(Component::gas) / frame.length;
  law.least_support = std::clamp(static_cast<float>(softening / 2), law.least_support, law.most_support);
  // P >= N^(2/3) G (2 rho H)^2 / (pi gamma) keeps N = 10 kernels in a Jeans mass (Kim et al. 2016).
  const double depth = scene.dimensions == 2 ? scene.gas.thickness / frame.length : 1;
  law.jeans_factor =
      static_cast<float>(4 * std::cbrt(100.0) / (kPi * scene.gas.gamma) * mass_unit / frame.mass / depth);
  return law;
}

Sph::Sph(const Law& law, std::span<const GasParticle> gas, std::span<const Record> positions)
    : law_(law), scratch_(omp_get_max_threads()) {
  {
    BigVector<Record> unsorted(gas.size());
    for_each_index(gas.size(), [&](std::size_t i) { unsorted[i] = positions[gas[i].row]; });
    const BigVector<cpu::KeyedIndex> order = cpu::hilbert_order(unsorted, law.dimensions);
    particles.resize(gas.size());
    places_.resize(divide_up(gas.size(), cpu::BoxTree::kWidth) * cpu::BoxTree::kWidth);
    for_each_index(gas.size(), [&](std::size_t i) {
      particles[i] = gas[order[i].index];
      places_[i] = unsorted[order[i].index];
    });
  }
  for (std::size_t i = gas.size(); i < places_.size(); ++i)
    places_[i] = {glm::vec3(places_[gas.size() - 1]), 1};
  sources_.resize(gas.size());
  steps_.resize(gas.size());
}

// Too long a guess costs far more than too short a one.
void Sph::guess_supports() {
  constexpr std::size_t kEitherSide = 8;
  for_each_index(particles.size(), [&](std::size_t i) {
    std::array<float, 2 * kEitherSide + 1> distances{};
    std::size_t count = 0;
    for (std::size_t j = i - std::min(i, kEitherSide); j < std::min(i + kEitherSide + 1, particles.size());
         ++j)
      distances[count++] = glm::distance(glm::vec3(places_[i]), glm::vec3(places_[j]));
    std::nth_element(distances.begin(), distances.begin() + count / 2, distances.begin() + count);
    particles[i].support = std::clamp(1.3F * distances[count / 2], law_.least_support, law_.most_support);
  });
}

void Sph::sum(Sum kernel, const HubbleFlow& flow, std::size_t active, Progress& progress) {
  constexpr std::size_t kBlock = 256;
  constexpr std::size_t kBetweenReports = 512 * kBlock;
  const Fluid fluid{law_, flow, tree_, places_, sources_, steps_, particles};
  tree_.fit(std::span(places_).first(particles.size()));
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
    places_[i].w = 1 / particles[i].support;
    describe(i, particles[i].support, particles[i].density);
  });
  sum(sum_forces, flow, active, progress);

  std::vector<std::uint32_t> woken;
  for (Scratch& scratch : scratch_) {
    for (const auto& [i, step] : scratch.alarms) {
      particles[i].wanted_step = std::min(particles[i].wanted_step, step);
      if (!ends_step(i)) woken.push_back(i);
    }
    scratch.alarms.clear();
  }
  std::ranges::sort(woken);
  woken.erase(std::unique(woken.begin(), woken.end()), woken.end());
  return woken;
}

std::vector<std::pair<glm::vec3, std::uint32_t>> Sph::nearest(const glm::vec3& point, std::size_t count,
                                                              float reach) const {
  constexpr std::size_t kWidth = cpu::BoxTree::kWidth;
  const auto offset_of = [&](const glm::vec3& x) {
    return glm::vec3(nearest_image(x - point, law_.periodic ? 1 : 0));
  };
  std::vector<std::pair<glm::vec3, std::uint32_t>> found;
  for (float radius = reach / 16; radius <= reach && found.size() < count && !particles.empty();
       radius *= 2) {
    std::vector<std::size_t> boxes = {0};
    for (std::size_t level = tree_.levels.size(); level-- > 0;) {
      for (const std::size_t parent : std::exchange(boxes, {})) {
        const cpu::BoxTree::Siblings& siblings = tree_.levels[level][parent];
        for (std::size_t k = 0; k < kWidth; ++k) {
          const auto of_box = [&](const auto& axes) { return glm::vec3(axes[0][k], axes[1][k], axes[2][k]); };
          if (glm::length(glm::max(glm::abs(offset_of(of_box(siblings.centre))) - of_box(siblings.extent),
                                   0.0F)) < radius)
            boxes.push_back(parent * kWidth + k);
        }
      }
    }
    found.clear();
    for (const std::size_t box : boxes) {
      for (std::size_t i = box * kWidth; i < std::min((box + 1) * kWidth, particles.size()); ++i) {
        if (const glm::vec3 offset = offset_of(places_[i]); glm::length(offset) < radius)
          found.emplace_back(offset, i);
      }
    }
  }
  std::ranges::stable_sort(found, {}, [](const auto& one) { return glm::dot(one.first, one.first); });
  found.resize(std::min(found.size(), count));
  return found;
}

}  // namespace sombrero::gas
