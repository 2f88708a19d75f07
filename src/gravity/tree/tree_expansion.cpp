// Multipole-to-local translation: adds the monopoles and quadrupoles of source cells to a target cell's
// Taylor series, one source per SIMD lane. Series are Cartesian, because a softened law, or any power other
// than 2, is not harmonic. For a multi-index n, a source at z adds to the derivatives at the target's centre
// c (Dehnen 2002)
//   D^n Phi += M (D^n phi + 1/2 sum_ij Q_ij D_i D_j D^n phi), at the offset c - z,
// where derivatives of phi beyond kTaylorOrder are dropped.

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
template <int kPass = kTaylorOrder>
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
  if constexpr (kPass > 0) differentiate<kPass - 1>(radial, x, terms);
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

template <class Law>
struct CellsToCell {
  static void run(const TreeLaw& tree_law, const SourceList& sources, Expansion& expansion) {
    constexpr int kRows = divide_up(kTaylorTerms, 16) * 16;
    const Law law(tree_law);
    std::array<float, kTaylorOrder + 1> radial{0, 1};
#pragma GCC unroll 8
    for (int j = 1; j < kTaylorOrder; ++j) radial[j + 1] = -(law.power() + 2 * j - 1) * radial[j];

    alignas(64) std::array<float, std::size_t{kRows} * kLanes> sums;
#pragma GCC unroll 64
    for (int n = 0; n < kRows; ++n) hn::Store(all_lanes(0), Tag(), &sums[n * kLanes]);
    for (std::size_t i = 0; i < sources.size(); i += kLanes) {
      const SourceLanes<Law::kPeriodic> lanes(tree_law, sources, i);
      const V4 source = lanes.relative_to(expansion.centre);
      const V r2 = law.softened_r2(source, lanes.softening2(tree_law));
      const auto at = law.at(r2);
      const V inverse2 = at.inverse * at.inverse;
      const V3 squares = lanes.quad(kSquaresQuad) * (inverse2 * all_lanes(0.5F));
      const V3 products = lanes.quad(kProductsQuad) * inverse2;
      Terms derivatives;
      derivatives[0] = all_lanes(0);
      differentiate(radial, source * hn::Neg(at.inverse), derivatives);

      const V angle = all_lanes(expansion.radius) * at.inverse;
      V weight = source.w * at.strength;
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
    sum_lanes(sums.data(), kRows);
#pragma omp simd
    for (int n = 0; n < kTaylorTerms; ++n) expansion.terms[n] += sums[n];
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
