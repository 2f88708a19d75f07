// Brings the particles of a leaf to the present time, from the start of their steps (Springel 2005).

#include <thread>

#include "modules/sph/sph_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modules/sph/prediction_kernel.cpp"
#include <hwy/foreach_target.h>

#include "modules/sph/gas_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::gas::HWY_NAMESPACE {

/// The bounds of positions and inverse supports. In a periodic box they are those of the images nearest to
/// the leaf's first particle, so that a leaf across the box's edge stays small.
class LeafBounds {
 public:
  HWY_INLINE LeafBounds(const Fluid& fluid, std::uint32_t leaf)
      : is_periodic_(fluid.parameters.is_periodic != 0) {
    const Drift& first = fluid.drifts[leaf * kLeafSize];
    const Record position = first.position_after(first.age(fluid.now, fluid.length));
    reference_ = {position.x, position.y, position.z};
  }

  /// What to add to a position to get that image.
  [[nodiscard]] HWY_INLINE Real3 shift_for(const Real3& position) const {
    if (!is_periodic_) return {0.0F, 0.0F, 0.0F};
    const Real3 d = reference_ - position;
    return {hn::Round(d.x.v), hn::Round(d.y.v), hn::Round(d.z.v)};
  }
  HWY_INLINE void include(const Real3& x, Real inverse_support) {
    low_ = {min(low_.x, x.x), min(low_.y, x.y), min(low_.z, x.z), min(low_.w, inverse_support)};
    high_ = {max(high_.x, x.x), max(high_.y, x.y), max(high_.z, x.z), 0.0F};
    require_finite(dot(x, x) + inverse_support);
  }
  HWY_INLINE void require_finite(Real x) { is_finite_ = is_finite_ && abs(x) < HUGE_VALF; }

  [[nodiscard]] HWY_INLINE cpu::BoxTree::Bounds result() const {
    if (!hn::AllTrue(Tag(), is_finite_.mask)) return {Record(NAN), Record(NAN)};
    return {reduce(low_, Least()), reduce(high_, Greatest())};
  }

 private:
  bool is_periodic_;
  Real3 reference_;
  Real4 low_{HUGE_VALF, HUGE_VALF, HUGE_VALF, HUGE_VALF}, high_{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF, 0.0F};
  Condition is_finite_{true};
};

HWY_FLATTEN cpu::BoxTree::Bounds predict_leaf(const Fluid& fluid, std::uint32_t leaf) {
  const SphParameters p = fluid.parameters;
  const std::size_t end = std::min((leaf + 1) * kLeafSize, fluid.particles.size());
  LeafBounds bounds(fluid, leaf);
  for (std::size_t first = leaf * kLeafSize; first < end; first += kLanes) {
    const Batch batch = Batch::consecutive(fluid, first);
    const Real4 start = batch.load(fluid.drifts), drift = batch.load(fluid.drifts, offsetof(Drift, velocity));
    const Real4 gravity = batch.load(fluid.gravity);
    const auto [row, mass, old_energy, heating] = batch.load(fluid.particles);
    const Real4 force = batch.load(fluid.particles, offsetof(GasParticle, acceleration));
    const auto [old_support, old_density, conduction, virial] =
        batch.load(fluid.particles, offsetof(GasParticle, support));
    const Real divergence = batch.load(fluid.particles, offsetof(GasParticle, divergence)).x;

    const Real age = age_of(fluid, drift, fluid.now);
    const Real since_kick = age - 0.5F * fluid.length * (gravity.w - drift.w);
    const Real3 x = start.xyz() + drift.xyz() * age;
    const Real3 v =
        predicted_velocity(drift.xyz(), gravity.xyz() * fluid.gravity_weight + force.xyz(), since_kick);
    const Real energy = heated(old_energy, heating, since_kick);
    const Real support = predicted_support(p, old_support, divergence, age), inverse_support = 1.0F / support;
    const Real density = predicted_density(old_density, divergence, age);
    const auto store = [&](const Real4& values, std::span<Record> array) HWY_ATTR {
      if (first + kLanes <= end) return store_records(values, &array[first]);
      std::array<Record, kLanes> records;
      store_records(values, records.data());
      std::copy_n(records.begin(), end - first, &array[first]);
    };
    store({x.x, x.y, x.z, inverse_support}, fluid.positions);
    store({v.x, v.y, v.z, mass}, fluid.motions);
    store({pressure_over_density(p, energy, density, support) / density, density, conduction, force.w},
          fluid.thermals);
    bounds.include(x + bounds.shift_for(x), inverse_support);
    bounds.require_finite(dot(v, v) + old_energy + heating + old_density);
  }
  for (std::size_t i = end; i < (leaf + 1) * kLeafSize; ++i) fluid.positions[i] = Record(NAN);
  return bounds.result();
}

// Positions and predicted supports change monotonically within a step, so its two ends bound them.
HWY_FLATTEN cpu::BoxTree::Bounds sweep_leaf(const Fluid& fluid, std::uint32_t leaf) {
  const std::size_t begin = leaf * kLeafSize, end = std::min(begin + kLeafSize, fluid.particles.size());
  float first_end = 1;
  for (std::size_t i = begin; i < end; ++i) first_end = std::min(first_end, fluid.gravity[i].w);
  LeafBounds bounds(fluid, leaf);
  for (std::size_t first = begin; first < end; first += kLanes) {
    const Batch batch = Batch::consecutive(fluid, first);
    const Real4 start = batch.load(fluid.drifts), drift = batch.load(fluid.drifts, offsetof(Drift, velocity));
    const Real support = batch.load(fluid.particles, offsetof(GasParticle, support)).x;
    const Real divergence = batch.load(fluid.particles, offsetof(GasParticle, divergence)).x;
    const Real3 shift = bounds.shift_for(start.xyz() + drift.xyz() * age_of(fluid, drift, fluid.now));
    for (const float time : {fluid.now, first_end}) {
      const Real age = age_of(fluid, drift, time);
      bounds.include(start.xyz() + drift.xyz() * age + shift,
                     1.0F / predicted_support(fluid.parameters, support, divergence, age));
    }
  }
  return bounds.result();
}

}  // namespace sombrero::gas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::gas {

HWY_EXPORT(predict_leaf);
HWY_EXPORT(sweep_leaf);

cpu::BoxTree::Bounds predict_leaf(const Fluid& fluid, std::uint32_t leaf) {
  return HWY_DYNAMIC_DISPATCH(predict_leaf)(fluid, leaf);
}

cpu::BoxTree::Bounds sweep_leaf(const Fluid& fluid, std::uint32_t leaf) {
  return HWY_DYNAMIC_DISPATCH(sweep_leaf)(fluid, leaf);
}

void predict_leaf_once(const Fluid& fluid, std::uint32_t leaf) {
  std::atomic<std::uint32_t>& stamp = fluid.stamps[leaf];
  for (std::uint32_t seen = 0; (seen = stamp.load(std::memory_order_acquire)) != fluid.stamp;) {
    if (seen == fluid.stamp + 1) {
      std::this_thread::yield();
    } else if (stamp.compare_exchange_strong(seen, fluid.stamp + 1)) {
      predict_leaf(fluid, leaf);
      stamp.store(fluid.stamp, std::memory_order_release);
    }
  }
}

}  // namespace sombrero::gas
#endif
