// One Record in a SIMD register. Highway's scalar target has no four-lane vector, so this uses the compiler's
// vector extension. Included once for each Highway target.

#if defined(SOMBRERO_CPU_QUAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOMBRERO_CPU_QUAD_INL_H
#undef SOMBRERO_CPU_QUAD_INL_H
#else
#define SOMBRERO_CPU_QUAD_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using Quad = float __attribute__((vector_size(16)));

HWY_INLINE Quad load_quad(const float* from) {
  Quad value;
  std::memcpy(&value, from, sizeof(value));
  return value;
}

HWY_INLINE void store_quad(Quad value, float* to) { std::memcpy(to, &value, sizeof(value)); }

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
