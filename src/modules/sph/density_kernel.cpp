// The first pass over the neighbours: supports, densities and the switches of the viscosity.

#include "modules/sph/sph_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modules/sph/density_kernel.cpp"
#include <hwy/foreach_target.h>

#include "modules/sph/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::gas::HWY_NAMESPACE {

/// Sets the lanes of `result` of each group that has neighbours.
template <bool kWraps, bool k3D>
HWY_NOINLINE HWY_FLATTEN void sum_density_terms(const Fluid& fluid, const Real4& targets,
                                                const Real3& velocities, const Neighbours& neighbours,
                                                DensitySums& result) {
  const SphParameters p{.dimensions = k3D ? 3 : 2};
  const Record* const motions = fluid.motions.data();
  for (int group = 0; group < kBlocks; ++group) {
    if (neighbours.lists[group].empty()) continue;
    const Real3 position{of_group(targets.x, group), of_group(targets.y, group), of_group(targets.z, group)};
    const Real3 velocity = of_group(velocities, group);
    const Real inverse_support = of_group(targets.w, group);
    DensitySums sums{0.0F, 0.0F, 0.0F, 0.0F, 0.0F, {0.0F, 0.0F, 0.0F}};
    for_each_pair(fluid.positions.data(), position, neighbours.lists[group], kWraps,
                  [&](const PairOffset& pair, Real /*others*/, const std::uint32_t* indices) HWY_ATTR {
                    const Real4 motion = spread_in_blocks(motions, indices);
                    add_density_terms(p, sums, inverse_support, pair, velocity - motion.xyz(), motion.w);
                  });
    set_group(result.weight, group, sums.weight);
    set_group(result.slope, group, sums.slope);
    set_group(result.mass_weight, group, sums.mass_weight);
    set_group(result.mass_slope, group, sums.mass_slope);
    set_group(result.divergence, group, sums.divergence);
    set_group(result.curl, group, sums.curl);
  }
}

/// Each try after the first searches only around the groups that have not converged.
HWY_INLINE DensityResult solve_densities(const Fluid& fluid, const Batch& batch, Real support,
                                         Scratch& scratch) {
  const SphParameters& p = fluid.parameters;
  Real4 targets = batch.load(fluid.positions);
  const Real3 velocities = batch.load(fluid.motions).xyz();
  SupportSolver solver = start_support(support);
  DensitySums sums{0.0F, 0.0F, 0.0F, 0.0F, 0.0F, {0.0F, 0.0F, 0.0F}};
  for (int tries = 1;; ++tries) {
    const unsigned left = batch.bits() & ~bits_of(solver.has_converged);
    if (left == 0) return finish_density(p, solver, sums);
    unsigned wanted = 0;
    for (int group = 0; group < kBlocks; ++group)
      wanted |= (left & group_bits(group)) != 0 ? batch.bits() & group_bits(group) : 0;
    targets.w = 1.0F / solver.support;
    const Neighbours neighbours = find_neighbours<false>(fluid, targets, wanted, scratch);
    with_constants(
        [&](auto wraps, auto is_3d)
            HWY_ATTR { sum_density_terms<wraps, is_3d>(fluid, targets, velocities, neighbours, sums); },
        neighbours.wraps, p.dimensions == 3);
    solver = improve_support(p, solver, sums, tries >= kMaxSupportTries);
  }
}

HWY_FLATTEN void sum_densities(const Fluid& fluid, std::span<const std::uint32_t> leaves, Scratch& scratch) {
  const SphParameters& p = fluid.parameters;
  for_active_batches(fluid, leaves, [&](const Batch& batch) HWY_ATTR {
    const Real step = age_of(fluid, batch.load(fluid.drifts, offsetof(Drift, velocity)), fluid.now);
    const Real old_support = batch.load(fluid.particles, offsetof(GasParticle, support)).x;
    const Real4 old_flow = batch.load(fluid.particles, offsetof(GasParticle, divergence));
    const Real4 heat = batch.load(fluid.particles), predicted = batch.load(fluid.thermals);
    const Real energy = heated(heat.z, heat.w, 0.5F * step);
    const Real sound_speed = sound_speed_of(p, predicted.x * predicted.y);
    const DensityResult now =
        solve_densities(fluid, batch, predicted_support(p, old_support, old_flow.x, step), scratch);

    const Lanes support(now.support), density(now.density),
        pressure_term(pressure_over_density(p, energy, now.density, now.support) / now.density);
    std::array<Record, kLanes> flows;
    store_records({now.divergence, now.correction,
                   switched_viscosity(p, now, old_flow.z, old_flow.x, sound_speed, step),
                   compression_of(p, now, sound_speed)},
                  flows.data());
    for (int lane = 0; lane < batch.count; ++lane) {
      GasParticle& particle = fluid.particles[batch.members[lane]];
      Record& thermal = fluid.thermals[batch.members[lane]];
      particle.wanted_step = kLongestStep;  // the forces lower it
      particle.support = support[lane];
      particle.density = thermal.y = density[lane];
      thermal.x = pressure_term[lane];
      particle.divergence = flows[lane].x;
      particle.correction = flows[lane].y;
      particle.viscosity = flows[lane].z;
      particle.compression = flows[lane].w;
    }
  });
}

}  // namespace sombrero::gas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::gas {

HWY_EXPORT(sum_densities);

void sum_densities(const Fluid& fluid, std::span<const std::uint32_t> leaves, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(sum_densities)(fluid, leaves, scratch);
}

}  // namespace sombrero::gas
#endif
