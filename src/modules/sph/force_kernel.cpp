// The second pass over the neighbours: accelerations, heating, the switch of the conduction, and the steps.

#include "modules/sph/sph_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modules/sph/force_kernel.cpp"
#include <hwy/foreach_target.h>

#include "modules/sph/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::gas::HWY_NAMESPACE {

/// A particle's records in the predicted arrays, and the last four words of its GasParticle, which this pass
/// does not write. Only conducting gas needs its energy, and such gas has no pressure floor.
HWY_INLINE PairSide side_of(const SphParameters& p, Real inverse_support, const Real4& motion,
                            const Real4& thermal, const Real4& flow) {
  const Real p_over_rho = thermal.x * thermal.y;
  return {.velocity = {motion.x, motion.y, motion.z},
          .mass = motion.w,
          .inverse_support = inverse_support,
          .pressure_term = thermal.x,
          .density = thermal.y,
          .sound_speed = sound_speed_of(p, p_over_rho),
          .energy = p_over_rho * (1 / (p.gamma - 1)),
          .correction = flow.y,
          .viscosity = flow.z,
          .compression = flow.w,
          .conduction = thermal.z,
          .wanted_step = thermal.w};
}

struct BatchRecords {
  Real4 position, motion, thermal, flow;
};

/// Sets the lanes of `result` of each group that has neighbours, and those of `longest_steps` to the longest
/// step that any of them wants. `kGeneral` allows for periodic images and the Hubble flow.
template <bool kGeneral, bool k3D, bool kConducts>
HWY_NOINLINE HWY_FLATTEN void sum_force_terms(const Fluid& fluid, const BatchRecords& batch,
                                              const Neighbours& neighbours, ForceSums& result,
                                              Real& longest_steps) {
  SphParameters p = fluid.parameters;
  p.dimensions = k3D ? 3 : 2;
  if (!kGeneral) p.hubble_rate = 0;
  const Record *const motions = fluid.motions.data(), *const thermals = fluid.thermals.data();
  const GasParticle* const particles = fluid.particles.data();
  for (int group = 0; group < kBlocks; ++group) {
    if (neighbours.lists[group].empty()) continue;
    const auto ours = [group](const Real4& all) HWY_ATTR {
      return Real4{of_group(all.x, group), of_group(all.y, group), of_group(all.z, group),
                   of_group(all.w, group)};
    };
    const Real4 position = ours(batch.position);
    const PairSide own = side_of(p, position.w, ours(batch.motion), ours(batch.thermal), ours(batch.flow));
    const SideFactors own_factors = side_factors(p, own);
    ForceSums sums{{0.0F, 0.0F, 0.0F}, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, kLongestStep};
    Real longest = 0.0F;
    for_each_pair(
        fluid.positions.data(), position.xyz(), neighbours.lists[group], kGeneral && neighbours.wraps,
        [&](const PairOffset& pair, Real inverse_support, const std::uint32_t* indices) HWY_ATTR {
          const PairSide other = side_of(
              p, inverse_support, spread_in_blocks(motions, indices), spread_in_blocks(thermals, indices),
              spread_in_blocks(particles, indices, offsetof(GasParticle, divergence)));
          const SideFactors other_factors = side_factors(p, other);
          const PairTerms terms = pair_terms(p, pair, own, own_factors, other, other_factors);
          add_pressure(p, sums, pair, terms, own, own_factors, other, other_factors);
          if (kConducts) add_conduction(sums, pair, terms, own, own_factors, other, other_factors);
          longest = max(longest, other.wanted_step);
        });
    set_group(result.acceleration, group, sums.acceleration);
    set_group(result.heating, group, sums.heating);
    set_group(result.signal_speed, group, sums.signal_speed, Greatest());
    set_group(result.shortest_step, group, sums.shortest_step, Least());
    set_group(longest_steps, group, longest, Greatest());
    if (kGeneral) set_group(result.viscous_virial, group, sums.viscous_virial);
    if (!kConducts) continue;
    set_group(result.curvature, group, sums.curvature);
    set_group(result.max_viscosity, group, sums.max_viscosity, Greatest());
  }
}

/// Returns whether the step was longer. The least of all the limits remains, in whatever order threads set
/// them.
HWY_INLINE bool limit_step(GasParticle& particle, float limit) {
  const std::atomic_ref step(particle.wanted_step);
  for (float old = step.load(std::memory_order_relaxed); limit < old;) {
    if (step.compare_exchange_weak(old, limit, std::memory_order_relaxed)) return true;
  }
  return false;
}

/// Lowers the step limit of each neighbour whose step is far longer than that of an active particle.
HWY_INLINE void wake_neighbours(const Fluid& fluid, const Batch& batch, const Real4& own_position,
                                Real wanted_step, const Neighbours& neighbours, Real longest_steps,
                                Scratch& scratch) {
  const Real allowed = kStepRatio * wanted_step;
  const unsigned wakers = bits_of(longest_steps > allowed) & batch.bits();
  if (wakers == 0) return;
  const float least = hn::GetLane(hn::MinOfLanes(Tag(), allowed.v));
  for (int group = 0; group < kBlocks; ++group) {
    if ((wakers & group_bits(group)) == 0) continue;
    const Condition is_in_group = lanes_in(group_bits(group));
    for (const std::uint32_t other : neighbours.lists[group]) {
      const float step = fluid.thermals[other].w;
      if (step <= least) continue;
      const Real4 position = in_all_lanes(&fluid.positions[other].x);
      const Real3 d = folded(own_position.xyz() - position.xyz(), neighbours.wraps);
      const Real inverse = min(own_position.w, position.w);
      const Real limits = pick(is_in_group && dot(d, d) * inverse * inverse < 1.0F, allowed, step);
      if (bits_of(limits < step) == 0) continue;
      if (limit_step(fluid.particles[other], hn::GetLane(hn::MinOfLanes(Tag(), limits.v))) &&
          (fluid.active[other / kLeafSize] >> other % kLeafSize & 1) == 0)
        scratch.woken.push_back(other);
    }
  }
}

HWY_FLATTEN void sum_forces(const Fluid& fluid, std::span<const std::uint32_t> leaves, Scratch& scratch) {
  const SphParameters& p = fluid.parameters;
  for_active_batches(fluid, leaves, [&](const Batch& batch) HWY_ATTR {
    const BatchRecords records{batch.load(fluid.positions), batch.load(fluid.motions),
                               batch.load(fluid.thermals),
                               batch.load(fluid.particles, offsetof(GasParticle, divergence))};
    const Real step = age_of(fluid, batch.load(fluid.drifts, offsetof(Drift, velocity)), fluid.now);
    const Neighbours neighbours = find_neighbours<true>(fluid, records.position, batch.bits(), scratch);
    ForceSums found{{0.0F, 0.0F, 0.0F}, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, kLongestStep};
    Real longest_steps = 0.0F;
    with_constants(
        [&](auto is_general, auto is_3d, auto conducts) HWY_ATTR {
          sum_force_terms<is_general, is_3d, conducts>(fluid, records, neighbours, found, longest_steps);
        },
        neighbours.wraps || p.hubble_rate != 0, p.dimensions == 3, p.conducts != 0);

    const ForceSums sums = finish_forces(p, found);
    const PairSide own = side_of(p, records.position.w, records.motion, records.thermal, records.flow);
    const Real support = 1.0F / own.inverse_support;
    const Real wanted_step =
        pick(hn::FirstN(Tag(), batch.count), wanted_step_of(p, sums, support, records.flow.x), kLongestStep);
    const Lanes heating(sums.heating), viscous_virial(sums.viscous_virial),
        conduction(switched_conduction(p, sums, own.conduction, support, own.energy, step));
    std::array<Record, kLanes> forces;
    store_records({sums.acceleration.x, sums.acceleration.y, sums.acceleration.z, wanted_step},
                  forces.data());
    for (int lane = 0; lane < batch.count; ++lane) {
      GasParticle& particle = fluid.particles[batch.members[lane]];
      particle.acceleration = forces[lane];
      limit_step(particle, forces[lane].w);
      particle.heating = heating[lane];
      particle.viscous_virial = viscous_virial[lane];
      particle.conduction = conduction[lane];
    }
    wake_neighbours(fluid, batch, records.position, wanted_step, neighbours, longest_steps, scratch);
  });
}

}  // namespace sombrero::gas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::gas {

HWY_EXPORT(sum_forces);

void sum_forces(const Fluid& fluid, std::span<const std::uint32_t> leaves, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(sum_forces)(fluid, leaves, scratch);
}

}  // namespace sombrero::gas
#endif
