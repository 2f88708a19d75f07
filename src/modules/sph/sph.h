#pragma once

#include "modules/sph/sph_kernels.h"
#include "particles/store.h"
#include "scene/frame.h"
#include "sombrero/core/progress.h"

namespace sombrero::gas {

/// Calls work(i) for each index below `count`, on all threads if they are many.
template <class Work>
void for_each_index(std::size_t count, Work&& work) {
#pragma omp parallel for if (count > kRecordsWorthThreads / 4)
  for (std::size_t i = 0; i < count; ++i) work(i);
}

/// Smoothed-particle hydrodynamics during one interval. Its results do not depend on the thread
/// count.
class Sph {
 public:
  /// Replaces the store's gas array by one that is sorted for the present positions, and then works on that.
  Sph(const Scene& scene, const Frame& frame, Store& state);

  /// Estimates each support from the adjacent particles in that order.
  void guess_supports();

  /// Predicts one particle's state, `age` after its last forces. In a periodic box, any image may be given.
  [[gnu::always_inline]] void predict(std::size_t i, glm::vec3 position, const glm::vec3& velocity,
                                      float energy, float age, bool ends_step) {
    const GasParticle& particle = particles[i];
    if (parameters_.periodic) position -= glm::floor(position - glm::vec3(positions_[i]) + 0.5F);
    // Two terms of exp(), which stay positive.
    const float expansion = std::clamp(particle.divergence * age, -1.0F, 1.0F);
    const float growth = expansion / static_cast<float>(parameters_.dimensions);
    const float support = std::clamp(particle.support * (1 + growth * (1 + growth / 2)),
                                     parameters_.min_support, parameters_.max_support);
    positions_[i] = {position, 1 / support};
    sources_[i].velocity = velocity;
    sources_[i].energy = energy;
    steps_[i] = ends_step ? age : -1;
    set_source(i, support, particle.density * (1 - expansion * (1 - expansion / 2)));
  }
  [[nodiscard]] bool ends_step(std::size_t i) const { return steps_[i] >= 0; }

  /// Computes densities and forces for the active particles, once all have been predicted. It may shorten
  /// any particle's wanted step, and returns the inactive particles for which it did.
  std::vector<std::uint32_t> evaluate(const HubbleFlow& flow, Progress& progress);

  std::span<GasParticle> particles;

 private:
  using Sum = void (*)(const Fluid&, IndexRange, Scratch&);

  [[gnu::always_inline]] void set_source(std::size_t i, float support, float density) {
    const GasParticle& particle = particles[i];
    Source& source = sources_[i];
    const float p_over_rho = std::max((parameters_.gamma - 1) * source.energy,
                                      parameters_.jeans_factor * density * square(support));
    source.mass = particle.mass;
    source.pressure_term = p_over_rho / density;
    source.correction = particle.correction;
    source.density = density;
    source.sound_speed =
        std::sqrt(parameters_.model == GasModel::isothermal ? p_over_rho : parameters_.gamma * p_over_rho);
    source.viscosity = particle.viscosity;
    source.compression = particle.compression;
    source.conduction = particle.conduction;
    source.wanted_step = particle.wanted_step;
  }
  void sum(Sum kernel, const HubbleFlow& flow, std::size_t active, Progress& progress);

  Parameters parameters_;
  BigVector<Record> positions_;
  BigVector<Source> sources_;
  BigVector<float> steps_;
  cpu::BoxTree tree_;
  std::vector<Scratch> scratch_;  // for each thread
};

}  // namespace sombrero::gas
