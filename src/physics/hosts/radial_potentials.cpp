// The SIMD form of formulas::interpolate_radially(), in float64 and for potentials only. They are
// interpolated linearly at equal steps of r / (r + scale).

#include "physics/hosts/radial_potentials.h"

#include "numerics/host_formulas.glsl.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/hosts/radial_potentials.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

void find_table_positions(double scale, const Numbers& radii2, std::size_t count, Numbers& positions) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<double, 8> d;
  const auto last = hn::Set(d, formulas::kRadialIntervals);
  for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
    const auto r = hn::Sqrt(hn::Load(d, radii2.data() + k));
    const auto position = hn::Mul(hn::Div(r, hn::Add(r, hn::Set(d, scale))), last);
    // An infinite radius gives NaN, which must not index outside the table.
    hn::Store(hn::IfThenElse(hn::Lt(position, last), position, last), d, positions.data() + k);
  }
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(find_table_positions);

void add_radial_potentials(std::span<const glm::dvec2> table, double scale, const Numbers& radii2,
                           std::size_t count, Numbers& sums) {
  Numbers positions;
  HWY_DYNAMIC_DISPATCH(find_table_positions)(scale, radii2, count, positions);
  // Gathering with SIMD is no faster than this.
  for (std::size_t k = 0; k < count; ++k) {
    const int entry = std::min(static_cast<int>(positions[k]), formulas::kRadialIntervals - 1);
    sums[k] += table[entry].y + (positions[k] - entry) * (table[entry + 1].y - table[entry].y);
  }
}

}  // namespace sombrero::cpu
#endif
