// Multipole-to-local translation: adds the monopoles and quadrupoles of source cells to a target cell's
// Taylor series, one source per SIMD lane. Series are Cartesian, because a softened law, or any power other
// than 2, is not harmonic. For a multi-index n, a source at z adds to the derivatives at the target's centre
// c (Dehnen 2002)
//   D^n Phi += M (D^n phi + 1/2 sum_ij Q_ij D_i D_j D^n phi), at the offset c - z,
// where derivatives of phi beyond kTaylorOrder are dropped. The derivative by the target's half squared
// softening is that of the monopole: M D^n F_1 / 2, with F_1 as below.

#include "gravity/tree/tree_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/tree/tree_expansion.cpp"
#include <hwy/foreach_target.h>

#include "gravity/tree/tree_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using Terms = Vectors<kTaylorTerms>;

/// The derivatives of a power law at a softened distance of 1, by the recurrence of McMurchie and Davidson
/// (1978). With F_j = (1/s d/ds)^j phi, which is `radial[j]` there, and k an axis:
///   F_(j+1) = -(P + 2j - 1) F_j / s^2 for j > 0,
///   D^n F_j = x_k D^(n-k) F_(j+1) + (n_k - 1) D^(n-2k) F_(j+1).
/// Pass j turns the derivatives of F_(j+1) into those of F_j.
template <int kPass, int kLastPass>
HWY_INLINE void differentiate(const std::array<float, kTaylorOrder + 1>& radial, const V3& x, Terms& terms) {
#pragma GCC unroll 64
  for (int n = terms_up_to(kTaylorOrder - kPass) - 1; n > 0; --n) {
    const TaylorTerm& term = kTerms[n];
    const int power = term.powers[term.axis];
    const V twice_lowered = terms[kTerms[term.lowered].lowered];
    terms[n] = power == 1 ? x[term.axis] * terms[term.lowered]
                          : hn::MulAdd(x[term.axis], terms[term.lowered],
                                       power == 2 ? twice_lowered : twice_lowered * all_lanes(power - 1));
  }
  terms[0] = all_lanes(radial[kPass]);
  if constexpr (kPass > kLastPass) differentiate<kPass - 1, kLastPass>(radial, x, terms);
}

/// Returns `sum` plus the quadrupole's contribution to derivative n. `squares` are already halved.
HWY_INLINE V with_quadrupole(V sum, const Terms& derivatives, int n, const V3& squares, const V3& products) {
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    sum = hn::MulAdd(squares[k], derivatives[kTerms[kTerms[n].raised[k]].raised[k]], sum);
    sum =
        hn::MulAdd(products[k], derivatives[kTerms[kTerms[n].raised[(k + 1) % 3]].raised[(k + 2) % 3]], sum);
  }
  return sum;
}

/// Adds the derivatives of F_1, scaled as the expansion's terms are.
HWY_INLINE void add_softening_terms(const Terms& derivatives, V weight, V angle, V distance, float* sums) {
  hn::Store(hn::MulAdd(weight, distance, hn::Load(Tag(), sums)), Tag(), sums);
#pragma GCC unroll 32
  for (int n = 1; n < kSofteningTerms; ++n) {
    if (n > 1 && kTerms[n].degree > kTerms[n - 1].degree) weight = weight * angle;
    hn::Store(hn::MulAdd(weight, derivatives[n], hn::Load(Tag(), &sums[n * kLanes])), Tag(),
              &sums[n * kLanes]);
  }
}

template <class Law>
struct CellsToCell {
  static void run(const TreeLaw& tree_law, const SourceList& sources, Expansion& expansion) {
    constexpr int kRows = divide_up(kTaylorTerms, 16) * 16,
                  kAllRows = divide_up(kTaylorTerms + kSofteningTerms, 16) * 16;
    const bool softenings_differ = tree_law.softenings_differ(), is_spread = expansion.softening_radius > 0;
    const Law law(tree_law);
    std::array<float, kTaylorOrder + 1> radial{0, 1};
#pragma GCC unroll 8
    for (int j = 1; j < kTaylorOrder; ++j) radial[j + 1] = -(law.power() + 2 * j - 1) * radial[j];

    alignas(64) std::array<float, std::size_t{kAllRows} * kLanes> sums;
#pragma GCC unroll 64
    for (int n = 0; n < kRows; ++n) hn::Store(all_lanes(0), Tag(), &sums[n * kLanes]);
#pragma GCC unroll 16
    for (int n = kRows; n < kAllRows && is_spread; ++n) hn::Store(all_lanes(0), Tag(), &sums[n * kLanes]);
    for (std::size_t i = 0; i < sources.size(); i += kLanes) {
      const SourceLanes<Law::kPeriodic> lanes(tree_law, sources, i);
      const V4 source = lanes.relative_to(expansion.centre);
      V softening2 = all_lanes(expansion.softening2);
      if (softenings_differ) softening2 = softening2 + lanes.quad(kSizeQuad).z;
      const V r2 = law.softened_r2(source, softening2);
      const auto at = law.at(r2);
      const V inverse2 = at.inverse * at.inverse;
      const V3 squares = lanes.quad(kSquaresQuad) * (inverse2 * all_lanes(0.5F));
      const V3 products = lanes.quad(kProductsQuad) * inverse2;
      Terms derivatives;
      derivatives[0] = all_lanes(0);
      const V3 direction = source * hn::Neg(at.inverse);
      differentiate<kTaylorOrder, 1>(radial, direction, derivatives);
      const V angle = all_lanes(expansion.radius) * at.inverse;
      V weight = source.w * at.strength;
      if (is_spread) {
        const V change =
            law.if_softened(source, weight * (all_lanes(expansion.softening_radius / 2) * inverse2));
        add_softening_terms(derivatives, change, angle, r2 * at.inverse, &sums[kTaylorTerms * kLanes]);
      }
      differentiate<0, 0>(radial, direction, derivatives);

      const V quadrupole = with_quadrupole(all_lanes(0), derivatives, 0, squares, products);
      const V potential = hn::MulAdd(weight * (r2 * at.inverse), quadrupole, source.w * at.potential);
      hn::Store(potential + hn::Load(Tag(), sums.data()), Tag(), sums.data());
#pragma GCC unroll 64
      for (int n = 1; n < kTaylorTerms; ++n) {
        if (n > 1 && kTerms[n].degree > kTerms[n - 1].degree) weight = weight * angle;
        const V term = kTerms[n].degree + 2 <= kTaylorOrder
                           ? with_quadrupole(derivatives[n], derivatives, n, squares, products)
                           : derivatives[n];
        hn::Store(hn::MulAdd(weight, term, hn::Load(Tag(), &sums[n * kLanes])), Tag(), &sums[n * kLanes]);
      }
    }
    is_spread ? sum_lanes(sums.data(), kAllRows) : sum_lanes(sums.data(), kRows);
#pragma omp simd
    for (int n = 0; n < kTaylorTerms; ++n) expansion.terms[n] += sums[n];
    for (int n = 0; n < kSofteningTerms && is_spread; ++n)
      expansion.softening_terms[n] += sums[kTaylorTerms + n];
  }
};

void cells_to_cell(const TreeLaw& law, const SourceList& sources, Expansion& expansion) {
  run_with_law<CellsToCell>(law, law.periodic(), sources, expansion);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(cells_to_cell);

void add_to_expansion(const TreeLaw& law, SourceList& sources, Expansion& expansion) {
  if (sources.empty()) return;
  sources.pad(sources.data()[0]);  // a cell that is known to give finite terms; it counts as massless
  HWY_DYNAMIC_DISPATCH(cells_to_cell)(law, sources, expansion);
}

}  // namespace sombrero::cpu
#endif
