#include "modules/sph/sph.h"

#include <omp.h>

#include <bit>
#include <numeric>

#include "spatial/hilbert.h"

namespace sombrero::gas {
namespace {

constexpr std::size_t kLeavesWorthThreads = 64;

void sort_unique(std::vector<std::uint32_t>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace

SphParameters parameters_of(const Scene& scene, const Frame& frame, double mass_unit) {
  SphParameters parameters{
      .dimensions = scene.axes(),
      .is_periodic = frame.periodic ? 1 : 0,
      .is_isothermal = scene.gas.model == GasModel::isothermal ? 1 : 0,
      .conducts = scene.gas.model == GasModel::adiabatic ? 1 : 0,
      .gamma = static_cast<float>(scene.gas.gamma),
      .courant = static_cast<float>(scene.gas.courant),
      .min_support = 1e-6F,                        // float32 cannot resolve smaller distances
      .max_support = frame.periodic ? 0.48F : 8};  // only the nearest image may be inside the kernel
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

void expand(std::span<GasParticle> particles, const Scene& scene, const Interval& interval) {
  const auto factor = static_cast<float>(std::pow(interval.expansion.growth, (5 - 3 * scene.gas.gamma) / 2));
  for_each_index(factor == 1 ? 0 : particles.size(), [&](std::size_t i) {
    particles[i].energy *= factor;
    particles[i].heating *= factor;
    particles[i].acceleration *= factor;
    particles[i].viscous_virial *= factor;
  });
}

// The leapfrog's arrays for the next positions and gravity are idle while the gas works.
Array Sph::borrow_records(std::size_t count) const {
  return context_.device == Device::cpu ? context_.arrays->take() : host_array(BigVector<Record>(count));
}

Array Sph::spare_array(std::size_t count) {
  const std::size_t bytes = count * sizeof(GasParticle);
  Array array = arrays_ ? arrays_->take() : nullptr;
  // Star formation shrinks the gas, and rewinding restores it.
  if (!array || array->host_bytes().size() < bytes) {
    array = nullptr;
    arrays_.emplace([count] {
      return std::make_unique<HostArray<BigVector<GasParticle>>>(BigVector<GasParticle>(count));
    });
    array = arrays_->take();
  }
  array->shrink(bytes);
  return array;
}

void Sph::begin(Store& state, bool sorts) {
  parameters_ = parameters_of(context_.scene, context_.frame, state.entry(kGas).mass_unit);
  const std::span<const GasParticle> gas = state.view(kGas);
  const std::size_t count = gas.size(), leaves = divide_up(count, kLeafSize);
  positions_.resize(leaves * kLeafSize);

  Array copy = spare_array(count);
  particles = elements_of<GasParticle>(copy->host_bytes());
  if (sorts) {
    for_each_index(count,
                   [&, all = state.view(kPositions)](std::size_t i) { positions_[i] = all[gas[i].row]; });
    const Array key_memory = borrow_records(count);
    const auto keys = elements_of<cpu::KeyedIndex>(key_memory->host_bytes());
    cpu::sort_along_hilbert_curve(std::span(positions_).first(count), parameters_.dimensions,
                                  keys.first(count), keys.last(count));
    for_each_index(count, [&](std::size_t i) { particles[i] = gas[keys[i].index]; });
  } else {
    for_each_index(count, [&](std::size_t i) { particles[i] = gas[i]; });
  }
  state.set(kGas, std::move(copy));

  tree_.resize(leaves, context_.frame.periodic);
  scratch_.resize(omp_get_max_threads());
  for (Scratch& scratch : scratch_) scratch.woken.clear();  // of a cancelled evaluation
  active_.assign(leaves, 0);
  stamps_ = std::vector<std::atomic<std::uint32_t>>(leaves);
  stamp_ = 0;
  all_leaves_.resize(leaves);
  std::iota(all_leaves_.begin(), all_leaves_.end(), 0);
  active_leaves_.clear();
  expired_leaves_ = all_leaves_;
}

// An estimate that is too large costs far more than one that is too small.
void Sph::guess_supports(const Store& state) {
  constexpr std::size_t kEitherSide = 8;
  for_each_index(particles.size(),
                 [&, all = state.view(kPositions)](std::size_t i) { positions_[i] = all[particles[i].row]; });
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

void Sph::mark_active(const ParticleSteps& steps) {
  if (steps.active.size() == steps.drifts.size() && !particles.empty()) {
    active_leaves_ = all_leaves_;
    std::ranges::fill(active_, 0xFFFF);
    active_.back() >>= active_.size() * kLeafSize - particles.size();
    return;
  }
  for (const std::uint32_t leaf : active_leaves_) active_[leaf] = 0;
  active_leaves_.clear();
  for (const std::uint32_t slot : steps.active) {
    if (slot >= particles.size()) continue;
    std::uint16_t& bits = active_[slot / kLeafSize];
    if (bits == 0) active_leaves_.push_back(slot / kLeafSize);
    bits |= 1U << slot % kLeafSize;
  }
  std::ranges::sort(active_leaves_);
}

void Sph::fit_leaves(const Fluid& fluid, std::span<const std::uint32_t> leaves, BoundsOf bounds_of) {
  std::atomic<bool> is_finite = true;
  for_each_index(
      leaves.size(),
      [&](std::size_t k) {
        const cpu::BoxTree::Bounds bounds = bounds_of(fluid, leaves[k]);
        if (std::isnan(bounds.low.x)) is_finite = false;
        tree_.set_leaf(leaves[k], bounds);
      },
      kLeavesWorthThreads);
  if (!is_finite) throw NonFiniteState();
}

void Sph::predict_all(const Fluid& fluid) {
  fit_leaves(fluid, all_leaves_, predict_leaf);
  tree_.fit_above(all_leaves_);
  expired_leaves_ = all_leaves_;
}

void Sph::predict_active(Fluid& fluid) {
  std::erase_if(expired_leaves_, [&](std::uint32_t leaf) { return active_[leaf] != 0; });
  fit_leaves(fluid, expired_leaves_, sweep_leaf);
  fit_leaves(fluid, active_leaves_, predict_leaf);
  std::vector<std::uint32_t> changed(expired_leaves_.size() + active_leaves_.size());
  std::ranges::merge(expired_leaves_, active_leaves_, changed.begin());
  tree_.fit_above(std::move(changed));
  expired_leaves_ = active_leaves_;

  fluid.stamps = stamps_;
  fluid.stamp = stamp_ += 2;
  for (const std::uint32_t leaf : active_leaves_) stamps_[leaf].store(stamp_, std::memory_order_relaxed);
}

void Sph::sum(Sum kernel, const Fluid& fluid, Progress& progress) {
  constexpr std::size_t kBetweenReports = 8192;
  const std::size_t count = active_leaves_.size();
  const std::size_t block = std::clamp<std::size_t>(count / 32, 4, 32);
  for (std::size_t begin = 0; begin < count; begin += kBetweenReports) {
    progress.report(progress.fraction());
    const std::size_t end = std::min(begin + kBetweenReports, count);
#pragma omp parallel for schedule(dynamic) if (count > block)
    for (std::size_t first = begin; first < end; first += block)
      kernel(fluid, std::span(active_leaves_).subspan(first, std::min(block, end - first)),
             scratch_[omp_get_thread_num()]);
  }
}

// The new supports are published only now, since the density's searches read the same records.
void Sph::publish_supports() {
  for_each_index(
      active_leaves_.size(),
      [&](std::size_t k) {
        const std::size_t leaf = active_leaves_[k], first = leaf * kLeafSize;
        for (unsigned left = active_[leaf]; left != 0; left &= left - 1) {
          const std::size_t i = first + std::countr_zero(left);
          positions_[i].w = 1 / particles[i].support;
        }
        float least = HUGE_VALF;
        for (std::size_t i = first; i < std::min(first + kLeafSize, particles.size()); ++i)
          least = std::min(least, positions_[i].w);
        tree_.set_inverse_search_radius(leaf, least);
      },
      4 * kLeavesWorthThreads);
  tree_.fit_above(active_leaves_);
}

std::vector<std::uint32_t> Sph::collect_woken() {
  std::vector<std::uint32_t> woken;
  for (Scratch& scratch : scratch_) {
    woken.insert(woken.end(), scratch.woken.begin(), scratch.woken.end());
    scratch.woken.clear();
  }
  sort_unique(woken);
  if (woken.empty() || expired_leaves_.size() == all_leaves_.size()) return woken;
  for (const std::uint32_t i : woken) expired_leaves_.push_back(i / kLeafSize);
  sort_unique(expired_leaves_);
  return woken;
}

std::vector<std::uint32_t> Sph::evaluate(const ParticleSteps& steps, const HubbleFlow& flow,
                                         float gravity_weight, Progress& progress) {
  mark_active(steps);
  if (active_leaves_.empty()) return {};
  parameters_.hubble_rate = static_cast<float>(flow.rate);
  parameters_.hubble_change = static_cast<float>(flow.change);
  const Array motions = borrow_records(particles.size()), thermals = borrow_records(particles.size());
  Fluid fluid{parameters_,
              steps.now,
              steps.length,
              gravity_weight,
              steps.drifts,
              steps.gravity,
              particles,
              active_,
              tree_,
              positions_,
              elements_of<Record>(motions->host_bytes()),
              elements_of<Record>(thermals->host_bytes())};
  // From about this share, the searches reach most of the leaves anyway.
  4 * active_leaves_.size() >= all_leaves_.size() ? predict_all(fluid) : predict_active(fluid);
  sum(sum_densities, fluid, progress);
  publish_supports();
  sum(sum_forces, fluid, progress);
  return collect_woken();
}

}  // namespace sombrero::gas
