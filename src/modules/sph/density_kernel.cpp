// Each particle's support H is set so that the sum of w(q) over its neighbours is a constant, by Newton's
// method. With q = r / H and s = -q dw/dq (Borrow et al. 2022):
//   density      rho = norm H^-D sum m w
//   correction   g = (sum m s - D sum m w) / sum s,   so that their f_ij is 1 - g / m_j
//   div v = sum m s (v_j - v_i).(x_j - x_i) / r^2 / sum m w,   and the curl likewise.

#include "modules/sph/sph_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modules/sph/density_kernel.cpp"
#include <hwy/foreach_target.h>

#include "modules/sph/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

struct DensitySums {
  Lanes weight, slope;            // of the neighbours at a nonzero distance
  Lanes mass_weight, mass_slope;  // of all neighbours, and the particle itself
  Lanes divergence, curl;         // without their common factor
};

template <bool kWraps, bool k3D>
HWY_NOINLINE DensitySums sum_density_terms(const gas::Fluid& fluid, std::span<const std::uint32_t> neighbours,
                                           const V3& given_position, const V3& given_velocity,
                                           V inverse_support) {
  const V3 position = given_position, velocity = given_velocity;
  const Record* const positions = fluid.positions.data();
  const gas::Source* const sources = fluid.sources.data();
  const V zero = hn::Zero(Tag());
  V weight = zero, slope = zero, mass_weight = zero, mass_slope = zero, divergence = zero;
  V3 curl{zero, zero, zero};
  for (std::size_t first = 0; first < neighbours.size(); first += kStageLength) {
    const auto some = neighbours.subspan(first, std::min(kStageLength, neighbours.size() - first));
    struct Pair {
      V r, inverse_r, gradient;
    };
    std::array<Pair, kStageLength> pairs;
    for (std::size_t k = 0; k < some.size(); ++k) {
      const V3 d = offset_from<kWraps>(position, positions[some[k]]);
      const V r2 = dot(d, d);
      pairs[k].inverse_r = inverse_root(r2 + all_lanes(1e-30F));
      pairs[k].r = r2 * pairs[k].inverse_r;
    }
    for (std::size_t k = 0; k < some.size(); ++k) {
      const V r = pairs[k].r;
      const auto [w, fall] = kernel_at<k3D>(r, inverse_support);
      const V mass = all_lanes(sources[some[k]].mass);
      const V mass_falloff = mass * fall;
      // Particles at one point would shrink each other's supports to nothing.
      weight = hn::IfThenElse(hn::Gt(r, zero), weight + w, weight);
      slope = hn::MulAdd(fall, r, slope);
      mass_weight = hn::MulAdd(mass, w, mass_weight);
      mass_slope = hn::MulAdd(mass_falloff, r, mass_slope);
      pairs[k].gradient = mass_falloff * pairs[k].inverse_r;
    }
    for (std::size_t k = 0; k < some.size(); ++k) {
      const V3 d = offset_from<kWraps>(position, positions[some[k]]);
      const V3 dv = minus(velocity, &sources[some[k]].velocity.x);
      const V gradient = pairs[k].gradient;
      divergence = hn::MulAdd(gradient, dot(dv, d), divergence);
      curl.x = hn::MulAdd(gradient, hn::NegMulAdd(dv.z, d.y, dv.y * d.z), curl.x);
      curl.y = hn::MulAdd(gradient, hn::NegMulAdd(dv.x, d.z, dv.z * d.x), curl.y);
      curl.z = hn::MulAdd(gradient, hn::NegMulAdd(dv.y, d.x, dv.x * d.y), curl.z);
    }
  }
  const V factor = all_lanes(kSlopeFactor<k3D>);
  return {lanes_of(weight),
          lanes_of(factor * inverse_support * slope),
          lanes_of(mass_weight),
          lanes_of(factor * inverse_support * mass_slope),
          lanes_of(factor * divergence),
          lanes_of(factor * hn::Sqrt(dot(curl, curl)))};
}

/// Newton's method for one support, safeguarded by a bracket.
struct SupportSolver {
  static constexpr float kNearEnough = 0.015F;  // so that the last step can be taken to first order

  float support = 0;
  float below = 0, above = HUGE_VALF;
  float change = 0;  // the remaining change of its logarithm, after convergence
  bool is_at_limit = false;

  /// Returns whether the iteration has converged.
  bool improve(const gas::Parameters& parameters, float weight, float slope, bool is_last) {
    const float shortfall = parameters.wanted_weight() - parameters.own_weight() - weight;
    is_at_limit = shortfall > 0 ? support >= parameters.max_support : support <= parameters.min_support;
    const bool is_near = std::abs(shortfall) <= kNearEnough * slope;
    change = is_near && !is_at_limit ? shortfall / slope : 0;
    if (is_near || is_at_limit || is_last) return true;
    (shortfall > 0 ? below : above) = support;
    // The weight goes nearly as a power of the support.
    const float total = weight + parameters.own_weight();
    const float ratio = std::pow(parameters.wanted_weight() / total, total / std::max(slope, 1e-3F));
    const float next = support * std::clamp(ratio, 0.5F, 1.35F);
    support = std::clamp(next > below && next < above ? next : std::sqrt(below) * std::sqrt(above),
                         parameters.min_support, parameters.max_support);
    return false;
  }
};

/// Viscosity rises at once where the flow is converging ever faster, and then decays (Cullen and Dehnen
/// 2010):
///   alpha = 2 S / (S + c^2),   S = h^2 max(-d(div v)/dt, 0),   where h is half the support.
/// SWIFT takes the whole support, which here makes Sod's tube and Evrard's collapse less accurate
/// (docs/gas.md). The v of this switch and of Balsara's includes the Hubble flow; that of `divergence` does
/// not.
inline void switch_viscosity(const gas::Fluid& fluid, std::uint32_t index, float divergence, float curl) {
  constexpr float kMaxViscosity = 2;
  constexpr float kDecay = 0.05F;  // in the time that sound takes to cross the support
  gas::GasParticle& particle = fluid.particles[index];
  const float step = fluid.steps[index];
  const float crossing_rate = fluid.sources[index].sound_speed / particle.support;
  const auto hubble = static_cast<float>(fluid.flow.rate);
  const float total = divergence + 3 * hubble;
  if (step > 0) {
    // The second term comes from the supercomoving unit of time, which grows as a^2.
    const float rise = (divergence - particle.divergence) / step - 2 * hubble * divergence +
                       3 * static_cast<float>(fluid.flow.change);
    const float wanted =
        total < 0 && rise < 0 ? kMaxViscosity * rise / (rise - 4 * square(crossing_rate)) : 0;
    const float decay = kDecay * step * crossing_rate;
    particle.viscosity = std::max(wanted, (particle.viscosity + decay * wanted) / (1 + decay));
  }
  particle.divergence = divergence;
  particle.compression = std::abs(total) / (std::abs(total) + curl + 2e-4F * crossing_rate + 1e-30F);
}

inline void record_density(const gas::Fluid& fluid, std::uint32_t index, const DensitySums& sums, int lane,
                           const SupportSolver& solver) {
  const gas::Parameters& parameters = fluid.parameters;
  const auto axes = static_cast<float>(parameters.dimensions);
  gas::GasParticle& particle = fluid.particles[index];
  const float inverse = 1 / solver.support;
  const float mass_weight = sums.mass_weight[lane];
  const float excess = sums.mass_slope[lane] - axes * mass_weight;
  particle.support = solver.support * (1 + solver.change);
  particle.density = parameters.norm() * (mass_weight + solver.change * excess) * square(inverse) *
                     (axes == 3 ? inverse : 1);
  // Where the weight hardly changes with the support, the correction would grow without bound.
  particle.correction =
      solver.is_at_limit ? 0 : excess / std::max(sums.slope[lane], 0.2F * axes * parameters.wanted_weight());
  const float factor = inverse / mass_weight;
  switch_viscosity(fluid, index, factor * sums.divergence[lane], factor * sums.curl[lane]);
}

void sum_densities(const gas::Fluid& fluid, IndexRange range, gas::Scratch& scratch) {
  constexpr int kMaxTries = 100;
  constexpr float kMargin = 1.04F;  // so that most iterations need no new search
  for (Batch batch; batch.fill(fluid, range);) {
    const V3 position = batch.load_vector(fluid.positions);
    const V3 velocity = batch.load_vector(fluid.sources);
    std::array<SupportSolver, kLanes> solvers;
    Lanes supports = lanes_of(all_lanes(1) / batch.load(fluid.positions, 3));
    for (int lane = 0; lane < kLanes; ++lane) solvers[lane].support = supports[lane];

    V searched = hn::Zero(Tag());
    std::span<const std::uint32_t> neighbours;
    bool wraps = false;
    for (int tries = 1;; ++tries) {
      const V support = hn::LoadU(Tag(), supports.data());
      if (!hn::AllTrue(Tag(), hn::Le(support, searched))) {
        searched = support * all_lanes(kMargin);
        const Search<false> search(fluid, position, all_lanes(1) / searched, scratch);
        neighbours = search.found;
        wraps = search.wraps;
      }
      const V inverse = all_lanes(1) / support;
      const DensitySums sums = with_constants(
          [&](auto wrapping, auto is_3d) HWY_ATTR {
            return sum_density_terms<wrapping, is_3d>(fluid, neighbours, position, velocity, inverse);
          },
          wraps, fluid.parameters.dimensions == 3);
      bool has_converged = true;
      for (int lane = 0; lane < batch.count; ++lane) {
        has_converged &=
            solvers[lane].improve(fluid.parameters, sums.weight[lane], sums.slope[lane], tries == kMaxTries);
        supports[lane] = solvers[lane].support;
      }
      std::fill(supports.begin() + batch.count, supports.end(), supports[0]);
      if (!has_converged) continue;
      for (int lane = 0; lane < batch.count; ++lane)
        record_density(fluid, batch.members[lane], sums, lane, solvers[lane]);
      break;
    }
  }
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {
HWY_EXPORT(sum_densities);
}  // namespace sombrero::cpu

namespace sombrero::gas {

void sum_densities(const Fluid& fluid, IndexRange range, Scratch& scratch) {
  using namespace cpu;
  HWY_DYNAMIC_DISPATCH(sum_densities)(fluid, range, scratch);
}

}  // namespace sombrero::gas
#endif
