// SPHENIX's equations (Borrow et al. 2022). With d = x_i - x_j, v = v_i - v_j, A = P / rho^2, g the
// correction, and the kernel's gradient -G d, where G = -(dW/dr) / r:
//   dv_i/dt =  sum [(m_j - g_i) A_i G_i + m_j (1 - g_j / m_i) A_j G_j + m_j Pi G] d
//   du_i/dt = -sum [(m_j - g_i) A_i G_i v.d + m_j Pi G s r / 2]  +  sum m_j w (u_j - u_i) r 2 G / rho
// G and rho with no index are the pair's means, and s = v.d / r + Hubble r is the speed at which it
// separates. With mu = min(s, 0), and the pair's means of alpha and of Balsara's switch B, viscosity and
// conduction are
//   Pi = -alpha B (c_i + c_j - 3 mu) mu / (2 rho),   w = alpha_D (sqrt(|P_i - P_j| / rho) + |s|) / 2.
// SWIFT also multiplies these two by the factors 1 - g / m. Here they are left out, since beside a much
// lighter particle they are negative, and would destroy entropy. Every term is symmetric in the pair, so in
// static space momentum and energy are conserved to rounding.

#include "modules/sph/sph_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modules/sph/force_kernel.cpp"
#include <hwy/foreach_target.h>

#include "modules/sph/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

struct ForceSums {
  std::array<Lanes, 3> acceleration;
  Lanes heating, curvature;  // the second is the Laplacian of the energy
  Lanes viscous_virial;      // sum m_j Pi G r^2 / 2
  Lanes signal_speed, max_viscosity;
  Lanes shortest_step;  // that a neighbour wants
  float longest_step;
};

/// To three digits, which is enough for the artificial terms.
HWY_INLINE V rough_inverse(V x) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return hn::ApproximateReciprocal(x);
#else
  return all_lanes(1) / x;
#endif
}

template <bool kWraps, bool k3D, bool kConducts>
HWY_NOINLINE ForceSums sum_force_terms(const gas::Fluid& fluid, const Batch& batch,
                                       std::span<const std::uint32_t> neighbours, const V3& given_position,
                                       V inverse_support) {
  using gas::Source;
  const V3 position = given_position;  // a copy, which no store can change
  const Record* const positions = fluid.positions.data();
  const Source* const sources = fluid.sources.data();
  const V zero = hn::Zero(Tag());
  const V one = all_lanes(1);
  const V tiny = all_lanes(1e-30F);
  const auto own = [&](std::size_t offset)
                       HWY_ATTR { return batch.load(fluid.sources, offset / sizeof(float)); };
  const V3 velocity = batch.load_vector(fluid.sources);
  const V inverse_mass = one / own(offsetof(Source, mass));
  const V pressure_term = own(offsetof(Source, pressure_term)),
          correction = own(offsetof(Source, correction));
  const V density = own(offsetof(Source, density)), sound_speed = own(offsetof(Source, sound_speed));
  const V energy = own(offsetof(Source, energy)), viscosity = own(offsetof(Source, viscosity));
  const V compression = own(offsetof(Source, compression));
  const V hubble = all_lanes(static_cast<float>(fluid.flow.rate));
  const V pressure = pressure_term * density * density;
  const V weighted_conduction = pressure * own(offsetof(Source, conduction));
  const auto scale_of = [](V inverse) HWY_ATTR {
    const V inverse2 = inverse * inverse;
    return inverse2 * (k3D ? inverse2 : inverse);
  };
  const V scale = scale_of(inverse_support);

  V3 acceleration{zero, zero, zero};
  V heating = zero, viscous_virial = zero, curvature = zero, signal_speed = zero, max_viscosity = zero,
    shortest_step = all_lanes(HUGE_VALF), longest_step = zero;
  for (std::size_t first = 0; first < neighbours.size(); first += kStageLength) {
    const auto some = neighbours.subspan(first, std::min(kStageLength, neighbours.size() - first));
    struct Pair {
      V r, inverse_r, separating, speed, g_i, g_j, inverse_density, volume;
    };
    std::array<Pair, kStageLength> pairs;
    for (std::size_t k = 0; k < some.size(); ++k) {
      const V3 d = offset_from<kWraps>(position, positions[some[k]]);
      const V r2 = hn::MulAdd(d.z, d.z, hn::MulAdd(d.y, d.y, hn::MulAdd(d.x, d.x, tiny)));
      Pair& pair = pairs[k];
      pair.inverse_r = inverse_root(r2);
      pair.r = r2 * pair.inverse_r;
      pair.separating = dot(minus(velocity, &sources[some[k]].velocity.x), d);
      pair.speed = hn::MulAdd(pair.separating, pair.inverse_r, hubble * pair.r);
    }
    for (std::size_t k = 0; k < some.size(); ++k) {
      const Source& source = sources[some[k]];
      const V neighbour_inverse = all_lanes(positions[some[k]].w);
      Pair& pair = pairs[k];
      // In this order, since a particle's own 1 / r is huge and its slope is zero.
      pair.g_i = kernel_at<k3D>(pair.r, inverse_support).slope * scale * pair.inverse_r;
      pair.g_j =
          kernel_at<k3D>(pair.r, neighbour_inverse).slope * scale_of(neighbour_inverse) * pair.inverse_r;
      pair.inverse_density = rough_inverse(density + all_lanes(source.density));
      pair.volume = all_lanes(source.mass) * pair.inverse_density * (pair.g_i + pair.g_j);  // m_j G / rho
    }
    for (std::size_t k = 0; k < some.size(); ++k) {
      const Source& source = sources[some[k]];
      const Pair& pair = pairs[k];
      const V3 d = offset_from<kWraps>(position, positions[some[k]]);
      const auto touches = hn::Gt(pair.volume, zero);
      const V mass = all_lanes(source.mass);
      const V mu = hn::Min(pair.speed, zero);
      const V signal = hn::NegMulAdd(all_lanes(3), mu, sound_speed + all_lanes(source.sound_speed));
      const V switches =
          (viscosity + all_lanes(source.viscosity)) * (compression + all_lanes(source.compression));
      const V viscous = switches * (pair.volume * all_lanes(-0.125F)) * (mu * signal);
      viscous_virial = hn::MulAdd(viscous, pair.r * pair.r, viscous_virial);
      const V own_term = (mass - correction) * pressure_term * pair.g_i;
      const V neighbour_share = hn::NegMulAdd(all_lanes(source.correction), inverse_mass, one);
      const V coefficient = hn::MulAdd(neighbour_share * (mass * all_lanes(source.pressure_term)), pair.g_j,
                                       own_term + viscous);
      acceleration = {hn::MulAdd(coefficient, d.x, acceleration.x),
                      hn::MulAdd(coefficient, d.y, acceleration.y),
                      hn::MulAdd(coefficient, d.z, acceleration.z)};
      heating = hn::NegMulAdd(hn::MulAdd(viscous, all_lanes(0.5F), own_term), pair.separating, heating);

      // Using the greater sound speed for both keeps a pair that exchanges much energy on the same step.
      signal_speed = hn::IfThenElse(
          touches, hn::Max(signal_speed, signal + hn::Abs(sound_speed - all_lanes(source.sound_speed))),
          signal_speed);
      shortest_step =
          hn::IfThenElse(touches, hn::Min(shortest_step, all_lanes(source.wanted_step)), shortest_step);
      longest_step = hn::Max(longest_step, all_lanes(source.wanted_step));
    }
    for (std::size_t k = 0; kConducts && k < some.size(); ++k) {
      const Source& source = sources[some[k]];
      const Pair& pair = pairs[k];
      const V neighbour_pressure =
          all_lanes(source.pressure_term) * all_lanes(source.density) * all_lanes(source.density);
      const V alpha = hn::MulAdd(neighbour_pressure, all_lanes(source.conduction), weighted_conduction) *
                      rough_inverse(pressure + neighbour_pressure + tiny);
      const V imbalance = hn::MulAdd(hn::Abs(pressure - neighbour_pressure),
                                     pair.inverse_density + pair.inverse_density, tiny);
      const V flux = (all_lanes(source.energy) - energy) * pair.volume;
      heating = hn::MulAdd(alpha * flux * pair.r,
                           hn::MulAdd(imbalance, approximate_inverse_root(imbalance), hn::Abs(pair.speed)),
                           heating);
      curvature = curvature + flux;
      max_viscosity = hn::IfThenElse(hn::Gt(pair.volume, zero),
                                     hn::Max(max_viscosity, all_lanes(source.viscosity)), max_viscosity);
    }
  }
  const V factor = all_lanes(fluid.parameters.norm() * kSlopeFactor<k3D>);
  viscous_virial = viscous_virial * all_lanes(0.5F);
  return {{lanes_of(factor * acceleration.x), lanes_of(factor * acceleration.y),
           lanes_of(factor * acceleration.z)},
          lanes_of(factor * hn::NegMulAdd(hubble, viscous_virial, heating)),
          lanes_of((factor + factor) * curvature),
          lanes_of(factor * viscous_virial),
          lanes_of(signal_speed),
          lanes_of(max_viscosity),
          lanes_of(shortest_step),
          hn::GetLane(longest_step)};
}

/// Conduction grows on the cold side of a jump in energy, decays in a sound crossing time, and is limited
/// near shocks:
///   d alpha / dt = H laplacian(u) / sqrt(u) - alpha v_sig / H,   alpha <= 1 - the neighbours' viscosity / 2.
inline void switch_conduction(gas::GasParticle& particle, const ForceSums& sums, int lane, float energy,
                              float step) {
  const float growth = particle.support * sums.curvature[lane] / std::sqrt(energy + 1e-30F);
  const float alpha =
      (particle.conduction + step * growth) / (1 + step * sums.signal_speed[lane] / particle.support);
  particle.conduction = std::max(std::min(alpha, 1 - sums.max_viscosity[lane] / 2), 0.0F);
}

inline void record_force(const gas::Fluid& fluid, std::uint32_t index, const ForceSums& sums, int lane) {
  constexpr float kLongestStep = 1e30F;
  const gas::Parameters& parameters = fluid.parameters;
  gas::GasParticle& particle = fluid.particles[index];
  particle.acceleration = {sums.acceleration[0][lane], sums.acceleration[1][lane],
                           sums.acceleration[2][lane]};
  particle.heating = parameters.model == GasModel::isothermal ? 0 : sums.heating[lane];
  particle.viscous_virial = sums.viscous_virial[lane];
  if (parameters.model == GasModel::adiabatic)
    switch_conduction(particle, sums, lane, fluid.sources[index].energy, fluid.steps[index]);
  // Neither a signal, nor expansion, nor the acceleration may cross more than a fraction of the support.
  const float rate =
      std::max({sums.signal_speed[lane] / (2 * particle.support), std::abs(particle.divergence) / 2,
                std::sqrt(glm::length(particle.acceleration) / particle.support) / 2, 1 / kLongestStep});
  particle.wanted_step = std::min(parameters.courant / rate, gas::kStepRatio * sums.shortest_step[lane]);
}

/// Lowers the step limit of each neighbour whose step is far longer than that of an active particle.
HWY_INLINE void wake_neighbours(const gas::Fluid& fluid, const Batch& batch,
                                std::span<const std::uint32_t> neighbours, const V3& position,
                                V inverse_support, float longest_step, gas::Scratch& scratch) {
  const V allowed =
      all_lanes(gas::kStepRatio) * batch.load(std::span<const gas::GasParticle>(fluid.particles),
                                              offsetof(gas::GasParticle, wanted_step) / sizeof(float));
  const float least = hn::GetLane(hn::MinOfLanes(Tag(), allowed));
  if (longest_step <= least) return;
  for (const std::uint32_t other : neighbours) {
    const float step = fluid.sources[other].wanted_step;
    if (step <= least) continue;
    const Record& position_j = fluid.positions[other];
    const V3 d = fluid.parameters.periodic ? offset_from<true>(position, position_j)
                                           : offset_from<false>(position, position_j);
    const V inverse = hn::Min(inverse_support, all_lanes(position_j.w));
    const auto touches = hn::Lt(dot(d, d) * inverse * inverse, all_lanes(1));
    const float limit = hn::GetLane(hn::MinOfLanes(Tag(), hn::IfThenElse(touches, allowed, all_lanes(step))));
    if (limit < step) scratch.wakeups.emplace_back(other, limit);
  }
}

void sum_forces(const gas::Fluid& fluid, IndexRange range, gas::Scratch& scratch) {
  const bool conducts = fluid.parameters.model == GasModel::adiabatic;
  for (Batch batch; batch.fill(fluid, range);) {
    const V3 position = batch.load_vector(fluid.positions);
    const V inverse = batch.load(fluid.positions, 3);
    const Search<true> search(fluid, position, inverse, scratch);
    const ForceSums sums = with_constants(
        [&](auto wraps, auto is_3d, auto conducting) HWY_ATTR {
          return sum_force_terms<wraps, is_3d, conducting>(fluid, batch, search.found, position, inverse);
        },
        search.wraps, fluid.parameters.dimensions == 3, conducts);
    for (int lane = 0; lane < batch.count; ++lane) record_force(fluid, batch.members[lane], sums, lane);
    wake_neighbours(fluid, batch, search.found, position, inverse, sums.longest_step, scratch);
  }
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {
HWY_EXPORT(sum_forces);
}  // namespace sombrero::cpu

namespace sombrero::gas {

void sum_forces(const Fluid& fluid, IndexRange range, Scratch& scratch) {
  using namespace cpu;
  HWY_DYNAMIC_DISPATCH(sum_forces)(fluid, range, scratch);
}

}  // namespace sombrero::gas
#endif
