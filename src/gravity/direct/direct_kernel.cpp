// The sum over pairs, with Plummer (1911) softening. For d = x_j - x_i, s^2 = d.d + softening^2 and power P:
//   a_i = sum_j m_j d s^-(P+1),   Phi_i = sum_j m_j s^(1-P) / (1 - P), or m_j ln s for P = 1.
// `force_factor` is s^-(P+1), as in ForceLaw. In a periodic box d runs to the nearest image, and the smooth
// part of gravity/ewald.h is subtracted. `sombrero-benchmarks direct` compares the speed with the processor's
// peak.

#include "gravity/direct/direct_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/direct/direct_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "compute/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using Sums = std::array<PairBlock::Column, 4>;

// Particles of the first block that stay in registers together. AVX2 and older have half the registers.
constexpr int kRows = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 2 : 4;

HWY_INLINE V polynomial(const std::array<float, Ewald::kTerms>& coefficients, V t) {
  V sum = hn::Set(Tag(), coefficients[0]);
#pragma GCC unroll 16
  for (int i = 1; i < Ewald::kTerms; ++i) sum = hn::MulAdd(sum, t, hn::Set(Tag(), coefficients[i]));
  return sum;
}

/// With kEqualMasses, all particles of a block have the same mass, which is applied only to the totals.
template <int kDimensions, bool kNewtonian, bool kPeriodic, bool kEqualMasses = false>
class PairKernel {
 public:
  explicit PairKernel(const PairLaw& law) : law_(law), softening2_(law.law.safe_softening2()) {}

  void run(PairBlock& first, PairBlock& second) const {
    const bool same = &first == &second;
    alignas(64) Sums reactions{};
    for (int batch = 0; batch < first.count; batch += kBatch) {
      alignas(64) std::array<std::array<float, std::size_t{kBatch} * kLanes>, 4> batch_sums;
      for (int i = batch; i < batch + kBatch; i += kRows) {
        V sums[kRows][4];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
#pragma GCC unroll 4
        for (auto& row : sums) row[0] = row[1] = row[2] = row[3] = hn::Zero(Tag());
        int j = same ? i / kLanes * kLanes : 0;
        Pairs ready = evaluated(separation_of(first, i, second, j));
        Pairs next = separation_of(first, i + 1, second, j);
        for (; same && j < i + kRows; j += kLanes)
          interact<true>(first, i, second, j, ready, next, sums, reactions);
        for (const int end = second.count; j < end; j += kLanes)
          interact<false>(first, i, second, j, ready, next, sums, reactions);
#pragma GCC unroll 16
        for (int n = 0; n < 4 * kRows; ++n)
          hn::Store(sums[n / 4][n % 4], Tag(), &batch_sums[n % 4][(i - batch + n / 4) * kLanes]);
      }
      for (int k = 0; k < 4; ++k) {
        sum_lanes(batch_sums[k].data(), kBatch);
        add_to_totals(batch_sums[k].data(), kBatch, factor(k, second), &first.total[k][batch]);
      }
    }
    for (int k = 0; k < 4; ++k)
      add_to_totals(reactions[k].data(), second.count, factor(k, first), second.total[k].data());
  }

 private:
  static constexpr bool kOpenNewtonian = kNewtonian && !kPeriodic;
  static constexpr int kBatch = PairBlock::kGranule;

  /// One particle of the first block against one vector of the second.
  struct Pairs {
    V offset[kDimensions];  // NOLINT(modernize-avoid-c-arrays)
    V r2, force_factor, potential;
  };

  /// The factor that remains to be applied to the sums of column k.
  static double factor(int k, const PairBlock& source) {
    return (kEqualMasses ? source.body[3][0] : 1.0) *
           (kOpenNewtonian ? (k == 3 ? -kNewtonFactor : kNewtonFactor) : 1);
  }

  static HWY_INLINE void add_to_totals(const float* sums, int count, double scale, double* totals) {
#pragma omp simd
    for (int i = 0; i < count; ++i) totals[i] += scale * sums[i];
  }

  /// `r2` includes the softening.
  HWY_INLINE void evaluate(V r2, V& force_factor, V& potential) const {
    const Tag d;
    if constexpr (kNewtonian) {
      const V y = approximate_inverse_root(r2);
      const V y2 = hn::Mul(y, y);
      force_factor = hn::Mul(hn::Mul(y2, y), hn::MulAdd(r2, y2, hn::Set(d, 2.5F / kNewtonFactor)));
      if constexpr (!kOpenNewtonian) {
        force_factor = hn::Mul(force_factor, hn::Set(d, kNewtonFactor));
        potential = hn::Neg(hn::Mul(force_factor, r2));
      }
    } else {
      const V log_r2 = hn::Log(d, r2);
      force_factor = hn::Exp(d, hn::Mul(log_r2, hn::Set(d, static_cast<float>(-law_.law.exponent()))));
      potential =
          law_.law.is_logarithmic()
              ? hn::Mul(log_r2, hn::Set(d, 0.5F))
              : hn::Mul(hn::Mul(force_factor, r2), hn::Set(d, static_cast<float>(1 / (1 - law_.law.power))));
    }
  }

  HWY_INLINE void remove_smooth_part(V unsoftened_r2, V& force_factor, V& potential) const {
    const Tag d;
    const Ewald& ewald = *law_.ewald;
    const V root = inverse_root(hn::Add(unsoftened_r2, hn::Set(d, Ewald::kCore)));
    const V t = hn::MulAdd(root, hn::Set(d, ewald.scale), hn::Set(d, ewald.shift));
    force_factor = hn::Sub(force_factor, polynomial(ewald.smooth_force_factor, t));
    potential = hn::Sub(potential, polynomial(ewald.smooth_potential, t));
  }

  HWY_INLINE Pairs separation_of(const PairBlock& first, int i, const PairBlock& second, int j) const {
    const Tag d;
    Pairs pairs;
    pairs.r2 = kPeriodic ? hn::Zero(d) : hn::Set(d, softening2_);
#pragma GCC unroll 3
    for (int k = 0; k < kDimensions; ++k) {
      V offset = hn::Sub(hn::Load(d, &second.body[k][j]), hn::Set(d, first.body[k][i]));
      if constexpr (kPeriodic) offset = hn::Sub(offset, hn::Round(offset));
      pairs.r2 = hn::MulAdd(offset, offset, pairs.r2);
      pairs.offset[k] = offset;
    }
    // The open Newtonian kernel keeps s^2 here, and multiplies it by the force factor: 1 / s = s^2 s^-3.
    pairs.force_factor = pairs.potential = pairs.r2;
    return pairs;
  }

  HWY_INLINE Pairs evaluated(Pairs pairs) const {
    evaluate(kPeriodic ? hn::Add(pairs.r2, hn::Set(Tag(), softening2_)) : pairs.r2, pairs.force_factor,
             pairs.potential);
    if constexpr (kPeriodic) remove_smooth_part(pairs.r2, pairs.force_factor, pairs.potential);
    return pairs;
  }

  /// Rows i.. of the first block against one vector of the second. kOnDiagonal keeps only pairs with j > i. A
  /// pair is one long chain of dependent operations, so three rows are software-pipelined: one is accumulated
  /// while the force law is evaluated for the next, and the separation is computed for the third.
  template <bool kOnDiagonal, class RowSums>
  HWY_INLINE void interact(const PairBlock& first, int i, const PairBlock& second, int j, Pairs& ready,
                           Pairs& next, RowSums& sums, Sums& reactions) const {
    const Tag d;
    V reaction[4];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) reaction[k] = hn::Load(d, &reactions[k][j]);
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) {
      Pairs pairs = ready;
      const Pairs after_next =
          separation_of(first, i + (row + 2) % kRows, second, j + (row + 2) / kRows * kLanes);
      ready = evaluated(next);
      next = after_next;
      if constexpr (kOnDiagonal) {
        const auto later =
            hn::Gt(hn::Iota(d, static_cast<float>(j)), hn::Set(d, static_cast<float>(i + row)));
        pairs.force_factor = hn::IfThenElseZero(later, pairs.force_factor);
        pairs.potential = hn::IfThenElseZero(later, pairs.potential);
      }
      const V first_mass = hn::Set(d, first.body[3][i + row]);
      const V second_mass = hn::Load(d, &second.body[3][j]);
      const V on_first = kEqualMasses ? pairs.force_factor : hn::Mul(pairs.force_factor, second_mass);
      const V on_second = kEqualMasses ? pairs.force_factor : hn::Mul(pairs.force_factor, first_mass);
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) {
        sums[row][k] = hn::MulAdd(on_first, pairs.offset[k], sums[row][k]);
        reaction[k] = hn::NegMulAdd(on_second, pairs.offset[k], reaction[k]);
      }
      sums[row][3] = hn::MulAdd(kOpenNewtonian ? on_first : second_mass, pairs.potential, sums[row][3]);
      reaction[3] = hn::MulAdd(kOpenNewtonian ? on_second : first_mass, pairs.potential, reaction[3]);
    }
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) hn::Store(reaction[k], d, &reactions[k][j]);
  }

  PairLaw law_;
  float softening2_;
};

template <int kDimensions>
void run_kernel(const PairLaw& law, PairBlock& first, PairBlock& second) {
  const bool newtonian = law.law.is_newtonian();
  if (law.ewald == nullptr) {
    if (newtonian && first.equal_masses && second.equal_masses)
      return PairKernel<kDimensions, true, false, true>(law).run(first, second);
    return newtonian ? PairKernel<kDimensions, true, false>(law).run(first, second)
                     : PairKernel<3, false, false>(law).run(first, second);
  }
  return newtonian ? PairKernel<3, true, true>(law).run(first, second)
                   : PairKernel<3, false, true>(law).run(first, second);
}

void pair_forces(const PairLaw& law, PairBlock& first, PairBlock& second) {
  return law.dimensions == 2 ? run_kernel<2>(law, first, second) : run_kernel<3>(law, first, second);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(pair_forces);

void add_pair_forces(const PairLaw& law, PairBlock& first, PairBlock& second) {
  const PairLaw own{law.law.between(first.softening, second.softening), law.dimensions, law.ewald};
  HWY_DYNAMIC_DISPATCH(pair_forces)(own, first, second);
}

}  // namespace sombrero::cpu
#endif
