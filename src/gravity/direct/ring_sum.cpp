// For a point p on the ring and its offset d from a source, v^2 is the mean over p of the sum of
//   G m (d . p) / (d^2 + softening^2)^((power + 1) / 2).
// Each SIMD lane holds one point.

#include "gravity/direct/ring_sum.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/direct/ring_sum.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

double sum_over_ring(std::span<const glm::dvec4> sources, double radius, const ForceLaw& law) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<double, 8> d;
  std::array<double, kRingPoints> xs, ys;
  for (int k = 0; k < kRingPoints; ++k) {
    xs[k] = radius * direction_on_ring(k).x;
    ys[k] = radius * direction_on_ring(k).y;
  }
  auto sum = hn::Zero(d);
  for (std::size_t k = 0; k < xs.size(); k += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, &xs[k]), y = hn::LoadU(d, &ys[k]);
    for (const glm::dvec4& source : sources) {
      const auto dx = hn::Sub(x, hn::Set(d, source.x)), dy = hn::Sub(y, hn::Set(d, source.y));
      const auto softened =
          hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, hn::Set(d, square(source.z) + square(law.softening))));
      const auto term = hn::Mul(hn::Set(d, source.w), hn::MulAdd(dx, x, hn::Mul(dy, y)));
      if (law.is_newtonian()) {
        sum = hn::Add(sum, hn::Div(term, hn::Mul(softened, hn::Sqrt(softened))));
      } else if (law.is_logarithmic()) {
        sum = hn::Add(sum, hn::Div(term, softened));
      } else {
        sum = hn::MulAdd(term, hn::Exp(d, hn::Mul(hn::Set(d, -law.exponent()), hn::Log(d, softened))), sum);
      }
    }
  }
  return hn::GetLane(hn::SumOfLanes(d, sum)) / kRingPoints;
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(sum_over_ring);

double squared_speed_on_ring(std::span<const glm::dvec4> sources, double radius, const ForceLaw& law) {
  return HWY_DYNAMIC_DISPATCH(sum_over_ring)(sources, radius, law);
}

}  // namespace sombrero::cpu
#endif
