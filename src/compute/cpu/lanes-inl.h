// SIMD helpers shared by the kernels. Included once for each Highway target.

#if defined(SOMBRERO_CPU_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOMBRERO_CPU_LANES_INL_H
#undef SOMBRERO_CPU_LANES_INL_H
#else
#define SOMBRERO_CPU_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using V = hn::Vec<Tag>;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

// From an estimate y of 1 / r, one Newton-Raphson step gives r^-3 = y^3 (5 - 3 r^2 y^2) / 2 = -3/2 y^3
// (r^2 y^2 - 5/3). Kernels save one operation by leaving out this factor and applying it to their totals.
inline constexpr float kNewtonFactor = -1.5F;

HWY_INLINE V all_lanes(float x) { return hn::Set(Tag(), x); }

HWY_INLINE V approximate_inverse_root(V x) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return hn::ApproximateReciprocalSqrt(x);  // 11 bits or more, so one Newton step is enough
#else
  return hn::Div(hn::Set(Tag(), 1), hn::Sqrt(x));
#endif
}

/// 1 / sqrt(x), by one Newton-Raphson step from the estimate y: y (3 - x y^2) / 2.
HWY_INLINE V inverse_root(V x) {
  const V rough = approximate_inverse_root(x);
  return hn::Mul(rough, hn::MulAdd(hn::Mul(x, rough), hn::Mul(rough, all_lanes(-0.5F)), all_lanes(1.5F)));
}

/// Moves the selected 32-bit lanes to the front, in order. The remaining lanes are unspecified.
template <class Vector, class Choice>
HWY_INLINE Vector compress(Vector values, Choice selected) {
#if HWY_TARGET == HWY_AVX2
  // Highway 1.0 copies its lookup table to the stack on every call, which takes ten times as long as the
  // shuffle.
  static constexpr auto kOrders = [] {
    std::array<std::array<std::uint8_t, 8>, 256> orders{};
    for (std::size_t bits = 0; bits < orders.size(); ++bits) {
      std::size_t kept = 0;
      for (std::uint8_t lane = 0; lane < 8; ++lane) {
        if ((bits >> lane & 1) != 0) orders[bits][kept++] = lane;
      }
    }
    return orders;
  }();
  const hn::DFromV<Vector> d;
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(d, selected, bits.data());
  const auto order = hn::PromoteTo(hn::Full256<std::uint32_t>(),
                                   hn::LoadU(hn::Full64<std::uint8_t>(), kOrders[bits[0]].data()));
  return hn::TableLookupLanes(values, hn::IndicesFromVec(d, order));
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Highway zeroes the other lanes. On AMD's Zen 4 and 5 that form waits for its destination's old value,
  // which chains the calls together.
  if constexpr (sizeof(values) == sizeof(__m512)) {
    const V floats = hn::BitCast(Tag(), values);
    return hn::BitCast(hn::DFromV<Vector>(),
                       V{_mm512_mask_compress_ps(floats.raw, selected.raw, floats.raw)});
  } else {
    return hn::Compress(values, selected);
  }
#else
  return hn::Compress(values, selected);
#endif
}

HWY_INLINE float lane_sum(V x) { return hn::GetLane(hn::SumOfLanes(Tag(), x)); }

/// Replaces `count` vectors, a multiple of 16, by their horizontal sums, one float each. This takes three
/// operations per vector, whereas summing each separately takes eight.
HWY_INLINE void sum_lanes([[maybe_unused]] float* vectors, [[maybe_unused]] int count) {
#if HWY_TARGET != HWY_SCALAR
  const Tag d;
  for (int left = count / 2; left * kLanes >= count; left /= 2) {
    for (int i = 0; i < left; ++i) {
      const V low = hn::Load(d, vectors + 2 * i * kLanes);
      const V high = hn::Load(d, vectors + (2 * i + 1) * kLanes);
      hn::Store(hn::Add(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low)), d, vectors + i * kLanes);
    }
  }
#endif
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
