#include "sombrero/cpu/direct_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sombrero/cpu/direct_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, PairBlock::kGranule>;
using V = hn::Vec<Tag>;
using Sums = std::array<PairBlock::Column, 4>;

// Particles of the first block that stay in registers together.
constexpr int kRows = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 2 : 4;

// Newton's step leaves this factor out of every pair; it is put back once, in the totals.
constexpr float kNewtonFactor = -1.5F;

HWY_INLINE V rough_inverse_root(V x) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return hn::ApproximateReciprocalSqrt(x);  // 11 bits or more, so one Newton step is enough
#else
  return hn::Div(hn::Set(Tag(), 1), hn::Sqrt(x));
#endif
}

HWY_INLINE V polynomial(const std::array<float, Ewald::kTerms>& coefficients, V t) {
  V sum = hn::Set(Tag(), coefficients[0]);
#pragma GCC unroll 16
  for (int i = 1; i < Ewald::kTerms; ++i) sum = hn::MulAdd(sum, t, hn::Set(Tag(), coefficients[i]));
  return sum;
}

template <int kDimensions, bool kNewtonian, bool kPeriodic>
class PairKernel {
 public:
  explicit PairKernel(const PairLaw& law) : law_(law), softening2_(law.law.safe_softening2()) {}

  void run(PairBlock& first, PairBlock& second) const {
    const int lanes = static_cast<int>(hn::Lanes(Tag()));
    const bool same = &first == &second;
    alignas(64) Sums reactions{};
    for (int i = 0; i < first.count; i += kRows) {
      V sums[kRows][4];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
      for (auto& row : sums) row[0] = row[1] = row[2] = row[3] = hn::Zero(Tag());
      int j = same ? i / lanes * lanes : 0;
      for (; same && j < i + kRows; j += lanes) interact<true>(first, i, second, j, sums, reactions);
      for (; j < second.count; j += lanes) interact<false>(first, i, second, j, sums, reactions);
#pragma GCC unroll 4
      for (int row = 0; row < kRows; ++row) {
#pragma GCC unroll 4
        for (int k = 0; k < 4; ++k) {
          first.total[k][i + row] += factor(k) * hn::GetLane(hn::SumOfLanes(Tag(), sums[row][k]));
        }
      }
    }
    for (int k = 0; k < 4; ++k) {
      for (int j = 0; j < second.count; ++j) second.total[k][j] += factor(k) * reactions[k][j];
    }
  }

 private:
  static constexpr bool kPlain = kNewtonian && !kPeriodic;

  /// What the sums of column k still have to be multiplied by.
  static constexpr float factor(int k) { return kPlain ? (k == 3 ? -kNewtonFactor : kNewtonFactor) : 1; }

  /// `r2` includes the softening.
  HWY_INLINE void evaluate(V r2, V& pull, V& potential) const {
    const Tag d;
    if constexpr (kNewtonian) {
      const V y = rough_inverse_root(r2);
      const V y2 = hn::Mul(y, y);
      pull = hn::Mul(hn::Mul(y2, y), hn::MulAdd(r2, y2, hn::Set(d, 2.5F / kNewtonFactor)));
      if constexpr (!kPlain) {
        pull = hn::Mul(pull, hn::Set(d, kNewtonFactor));
        potential = hn::Neg(hn::Mul(pull, r2));
      }
    } else {
      const V log_r2 = hn::Log(d, r2);
      pull = hn::Exp(d, hn::Mul(log_r2, hn::Set(d, static_cast<float>(-law_.law.exponent()))));
      potential = law_.law.is_logarithmic()
                      ? hn::Mul(log_r2, hn::Set(d, 0.5F))
                      : hn::Mul(hn::Mul(pull, r2), hn::Set(d, static_cast<float>(1 / (1 - law_.law.power))));
    }
  }

  HWY_INLINE void remove_smooth_part(V unsoftened_r2, V& pull, V& potential) const {
    const Tag d;
    const Ewald& ewald = *law_.ewald;
    const V cored = hn::Add(unsoftened_r2, hn::Set(d, Ewald::kCore));
    const V rough = rough_inverse_root(cored);
    const V root = hn::Mul(
        rough, hn::MulAdd(hn::Mul(cored, rough), hn::Mul(rough, hn::Set(d, -0.5F)), hn::Set(d, 1.5F)));
    const V t = hn::MulAdd(root, hn::Set(d, ewald.scale), hn::Set(d, ewald.shift));
    pull = hn::Sub(pull, polynomial(ewald.smooth_pull, t));
    potential = hn::Sub(potential, polynomial(ewald.smooth_potential, t));
  }

  /// Rows i.. of the first block against one vector of the second. kOnDiagonal keeps only pairs with j > i.
  template <bool kOnDiagonal, class RowSums>
  HWY_INLINE void interact(const PairBlock& first, int i, const PairBlock& second, int j, RowSums& sums,
                           Sums& reactions) const {
    const Tag d;
    V reaction[4];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) reaction[k] = hn::Load(d, &reactions[k][j]);
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) {
      V offset[kDimensions];  // NOLINT(modernize-avoid-c-arrays)
      V r2 = kPeriodic ? hn::Zero(d) : hn::Set(d, softening2_);
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) {
        offset[k] = hn::Sub(hn::Load(d, &second.body[k][j]), hn::Set(d, first.body[k][i + row]));
        if constexpr (kPeriodic) offset[k] = hn::Sub(offset[k], hn::Round(offset[k]));
        r2 = hn::MulAdd(offset[k], offset[k], r2);
      }
      V pull;
      V potential = r2;  // the plain kernel multiplies it by the pull below
      evaluate(kPeriodic ? hn::Add(r2, hn::Set(d, softening2_)) : r2, pull, potential);
      if constexpr (kPeriodic) remove_smooth_part(r2, pull, potential);
      if constexpr (kOnDiagonal) {
        const auto later =
            hn::Gt(hn::Iota(d, static_cast<float>(j)), hn::Set(d, static_cast<float>(i + row)));
        pull = hn::IfThenElseZero(later, pull);
        potential = hn::IfThenElseZero(later, potential);
      }
      const V first_mass = hn::Set(d, first.body[3][i + row]);
      const V second_mass = hn::Load(d, &second.body[3][j]);
      const V on_first = hn::Mul(pull, second_mass);
      const V on_second = hn::Mul(pull, first_mass);
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) {
        sums[row][k] = hn::MulAdd(on_first, offset[k], sums[row][k]);
        reaction[k] = hn::NegMulAdd(on_second, offset[k], reaction[k]);
      }
      sums[row][3] = hn::MulAdd(kPlain ? on_first : second_mass, potential, sums[row][3]);
      reaction[3] = hn::MulAdd(kPlain ? on_second : first_mass, potential, reaction[3]);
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
  HWY_DYNAMIC_DISPATCH(pair_forces)(law, first, second);
}

}  // namespace sombrero::cpu
#endif
