#pragma once

#include "modules/sph/sph_kernels.h"
#include "physics/module.h"

namespace sombrero::gas {

/// Calls work(i) for each index below `count`, on all threads if there are more than `parallel_from`.
template <class Work>
void for_each_index(std::size_t count, Work&& work, std::size_t parallel_from = kRecordsWorthThreads / 4) {
  if (count <= parallel_from) {
    for (std::size_t i = 0; i < count; ++i) work(i);
    return;
  }
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) work(i);
}

/// With no Hubble flow. `mass_unit` is the gas array's.
SphParameters parameters_of(const Scene& scene, const Frame& frame, double mass_unit);

/// Expansion cools gas as a^(3 - 3 gamma). Supercomoving variables account for a^-2. This applies half of the
/// rest, before the interval and again after it.
void expand(std::span<GasParticle> particles, const Scene& scene, const Interval& interval);

/// Smoothed-particle hydrodynamics on the CPU. Its results do not depend on the thread count. Between
/// intervals it keeps only memory.
///
/// An evaluation for many particles predicts all the gas, and fits the tree of boxes to it. One for few
/// particles predicts only the leaves that its searches reach. The box of a leaf with no active particle then
/// encloses its particles' paths, and is fitted again only after one of them has been kicked.
class Sph {
 public:
  explicit Sph(const RunContext& context) : context_(context) {}

  /// Starts an interval. Replaces the store's gas array by a copy, and then works on that. With `sorts`, the
  /// copy is in the order of a Hilbert curve through the present positions.
  void begin(Store& state, bool sorts);

  /// Estimates each support from the adjacent particles in that order.
  void guess_supports(const Store& state);

  /// Computes densities and forces for the active particles. It may shorten any particle's wanted step, and
  /// returns the inactive particles for which it did. Throws NonFiniteState.
  std::vector<std::uint32_t> evaluate(const ParticleSteps& steps, const HubbleFlow& flow,
                                      float gravity_weight, Progress& progress);

  std::span<GasParticle> particles;

 private:
  using Sum = void (*)(const Fluid&, std::span<const std::uint32_t>, Scratch&);
  using BoundsOf = cpu::BoxTree::Bounds (*)(const Fluid&, std::uint32_t);

  [[nodiscard]] Array borrow_records(std::size_t count) const;
  Array spare_array(std::size_t count);
  void mark_active(const ParticleSteps& steps);
  void fit_leaves(const Fluid& fluid, std::span<const std::uint32_t> leaves, BoundsOf bounds_of);
  void predict_all(const Fluid& fluid);
  void predict_active(Fluid& fluid);
  void sum(Sum kernel, const Fluid& fluid, Progress& progress);
  void publish_supports();
  std::vector<std::uint32_t> collect_woken();

  const RunContext& context_;
  SphParameters parameters_{};
  std::optional<ArrayPool> arrays_;  // for the gas, so that a step maps no fresh pages
  BigVector<Record> positions_;      // see Fluid
  cpu::BoxTree tree_;
  std::vector<Scratch> scratch_;  // for each thread

  // For each leaf.
  std::vector<std::uint16_t> active_;
  std::vector<std::atomic<std::uint32_t>> stamps_;
  std::uint32_t stamp_ = 0;

  // Lists of leaves, in order.
  std::vector<std::uint32_t> all_leaves_, active_leaves_;
  std::vector<std::uint32_t> expired_leaves_;  // whose boxes hold only until the next kick
};

}  // namespace sombrero::gas
