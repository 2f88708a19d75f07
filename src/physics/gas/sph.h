#pragma once

#include "physics/gas/sph_kernels.h"
#include "sombrero/core/frame.h"
#include "sombrero/core/progress.h"

namespace sombrero::gas {

Law law_of(const Scene& scene, const Frame& frame, double mass_unit);

/// Calls work(i) for each index below `count`, on all threads if they are many.
template <class Work>
void for_each_index(std::size_t count, Work&& work) {
#pragma omp parallel for if (count > kRecordsWorthThreads / 4)
  for (std::size_t i = 0; i < count; ++i) work(i);
}

/// Smoothed-particle hydrodynamics for the length of one whole step. Its results do not depend on the thread
/// count.
class Sph {
 public:
  /// Copies the gas into the order of these positions, which are by row.
  Sph(const Law& law, std::span<const GasParticle> gas, std::span<const Record> positions);

  /// Sets each support from the particles that are next in that order.
  void guess_supports();

  /// Brings one particle to the present, `age` after its last forces. In a box, any image will do.
  [[gnu::always_inline]] void predict(std::size_t i, glm::vec3 position, const glm::vec3& velocity,
                                      float energy, float age, bool ends_step) {
    const GasParticle& particle = particles[i];
    if (law_.periodic) position -= glm::floor(position - glm::vec3(places_[i]) + 0.5F);
    // Two terms of exp(), which stay positive.
    const float expansion = std::clamp(particle.divergence * age, -1.0F, 1.0F);
    const float stretch = expansion / static_cast<float>(law_.dimensions);
    const float support = std::clamp(particle.support * (1 + stretch * (1 + stretch / 2)), law_.least_support,
                                     law_.most_support);
    places_[i] = {position, 1 / support};
    sources_[i].velocity = velocity;
    sources_[i].energy = energy;
    steps_[i] = ends_step ? age : -1;
    describe(i, support, particle.density * (1 - expansion * (1 - expansion / 2)));
  }
  [[nodiscard]] bool ends_step(std::size_t i) const { return steps_[i] >= 0; }

  /// Finds new densities and forces for those whose steps end, once all have been predicted. It may shorten
  /// the wanted step of any particle, and returns those whose steps do not end.
  std::vector<std::uint32_t> evaluate(const HubbleFlow& flow, Progress& progress);

  /// The nearest to a point, as of the last evaluation, and none beyond `reach`: each is an offset and an
  /// index.
  [[nodiscard]] std::vector<std::pair<glm::vec3, std::uint32_t>> nearest(const glm::vec3& point,
                                                                         std::size_t count,
                                                                         float reach) const;

  BigVector<GasParticle> particles;

 private:
  using Sum = void (*)(const Fluid&, IndexRange, Scratch&);

  [[gnu::always_inline]] void describe(std::size_t i, float support, float density) {
    const GasParticle& particle = particles[i];
    Source& source = sources_[i];
    const float warmth =
        std::max((law_.gamma - 1) * source.energy, law_.jeans_factor * density * square(support));
    source.mass = particle.mass;
    source.stiffness = warmth / density;
    source.correction = particle.correction;
    source.density = density;
    source.sound_speed = std::sqrt(law_.model == GasModel::isothermal ? warmth : law_.gamma * warmth);
    source.viscosity = particle.viscosity;
    source.compression = particle.compression;
    source.conduction = particle.conduction;
    source.wanted_step = particle.wanted_step;
  }
  void sum(Sum kernel, const HubbleFlow& flow, std::size_t active, Progress& progress);

  Law law_;
  BigVector<Record> places_;
  BigVector<Source> sources_;
  BigVector<float> steps_;
  cpu::BoxTree tree_;
  std::vector<Scratch> scratch_;  // for each thread
};

}  // namespace sombrero::gas
