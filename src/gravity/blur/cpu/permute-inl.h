// Arbitrary shuffles, for the tile kernels' paths that hold a whole row in a vector of 16 lanes. Included
// once for each Highway target.

#if defined(SOMBRERO_BLUR_PERMUTE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOMBRERO_BLUR_PERMUTE_INL_H
#undef SOMBRERO_BLUR_PERMUTE_INL_H
#else
#define SOMBRERO_BLUR_PERMUTE_INL_H
#endif

#include "compute/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

/// Whether permute() is a single instruction, on 16 lanes.
inline constexpr bool kCanPermute = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;

/// A table of 16 lanes, from a function of the lane's index.
template <class T, class Function>
constexpr std::array<T, 16> by_lane(Function function) {
  std::array<T, 16> lanes{};
  for (int lane = 0; lane < 16; ++lane) lanes[lane] = function(lane);
  return lanes;
}

/// Takes each lane from `low` if its index is below 16, and otherwise from `high`. Needs kCanPermute.
HWY_INLINE V permute(V low, [[maybe_unused]] V high, [[maybe_unused]] const std::array<int, 16>& indices) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return V{_mm512_permutex2var_ps(low.raw, _mm512_loadu_si512(indices.data()), high.raw)};
#else
  HWY_ASSERT(kCanPermute);
  return low;
#endif
}

HWY_INLINE V load_lanes(const std::array<float, 16>& lanes) { return hn::LoadU(Tag(), lanes.data()); }

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
