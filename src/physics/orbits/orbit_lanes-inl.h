// The float64 types with which the hosts' formulas compile for SIMD lanes. Included once for each Highway
// target.

#if defined(SOMBRERO_ORBIT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOMBRERO_ORBIT_LANES_INL_H
#undef SOMBRERO_ORBIT_LANES_INL_H
#else
#define SOMBRERO_ORBIT_LANES_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <cstring>

#include "numerics/host_formulas.glsl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::orbits::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace formulas;  // for the constants. The types and the functions below hide the scalar ones

using Tag = hn::CappedTag<double, 8>;
using V = hn::Vec<Tag>;

/// A force is one long chain of dependent operations. A Real has several vectors, whose chains overlap.
inline constexpr int kVectors = 4;
inline constexpr int kVectorLanes = static_cast<int>(hn::MaxLanes(Tag()));
inline constexpr int kLanes = kVectors * kVectorLanes;

#define SOMBRERO_EACH_VECTOR _Pragma("GCC unroll 4") for (int i = 0; i < kVectors; ++i)
#define SOMBRERO_RETURN_EACH(Type, value)   \
  Type result;                              \
  SOMBRERO_EACH_VECTOR result.v[i] = value; \
  return result

struct Real {
  V v[kVectors];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
  Real() = default;
  HWY_INLINE Real(double x) { SOMBRERO_EACH_VECTOR v[i] = hn::Set(Tag(), x); }

  [[nodiscard]] HWY_INLINE double at(int lane) const {
    double x = 0;
    std::memcpy(&x, reinterpret_cast<const char*>(v) + lane * sizeof(x), sizeof(x));
    return x;
  }
  HWY_INLINE void set(int lane, double x) {
    std::memcpy(reinterpret_cast<char*>(v) + lane * sizeof(x), &x, sizeof(x));
  }
};
static_assert(sizeof(Real) == kLanes * sizeof(double));

struct Condition {
  hn::Mask<Tag> v[kVectors];  // NOLINT(modernize-avoid-c-arrays)
};

HWY_INLINE Real operator+(const Real& a, const Real& b) {
  SOMBRERO_RETURN_EACH(Real, hn::Add(a.v[i], b.v[i]));
}
HWY_INLINE Real operator-(const Real& a, const Real& b) {
  SOMBRERO_RETURN_EACH(Real, hn::Sub(a.v[i], b.v[i]));
}
HWY_INLINE Real operator*(const Real& a, const Real& b) {
  SOMBRERO_RETURN_EACH(Real, hn::Mul(a.v[i], b.v[i]));
}
HWY_INLINE Real operator/(const Real& a, const Real& b) {
  SOMBRERO_RETURN_EACH(Real, hn::Div(a.v[i], b.v[i]));
}
HWY_INLINE Real operator-(const Real& a) { SOMBRERO_RETURN_EACH(Real, hn::Neg(a.v[i])); }
HWY_INLINE Real min(const Real& a, const Real& b) { SOMBRERO_RETURN_EACH(Real, hn::Min(a.v[i], b.v[i])); }
HWY_INLINE Real max(const Real& a, const Real& b) { SOMBRERO_RETURN_EACH(Real, hn::Max(a.v[i], b.v[i])); }
HWY_INLINE Real abs(const Real& a) { SOMBRERO_RETURN_EACH(Real, hn::Abs(a.v[i])); }
HWY_INLINE Real sqrt(const Real& a) { SOMBRERO_RETURN_EACH(Real, hn::Sqrt(a.v[i])); }
HWY_INLINE Real copysign(const Real& a, const Real& b) {
  SOMBRERO_RETURN_EACH(Real, hn::CopySign(a.v[i], b.v[i]));
}
HWY_INLINE Real log(const Real& a) { SOMBRERO_RETURN_EACH(Real, hn::Log(Tag(), a.v[i])); }
HWY_INLINE Real exp(const Real& a) { SOMBRERO_RETURN_EACH(Real, hn::Exp(Tag(), a.v[i])); }
HWY_INLINE Real sin(const Real& a) { SOMBRERO_RETURN_EACH(Real, hn::Sin(Tag(), a.v[i])); }
HWY_INLINE Real cos(const Real& a) { SOMBRERO_RETURN_EACH(Real, hn::Cos(Tag(), a.v[i])); }
HWY_INLINE Real pow(const Real& a, double power) { return exp(power * log(a)); }

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
/// The divider is the busiest unit, so this starts from the processor's 14-bit estimate y. With e = 1 - x
/// y^2, the result is y (1 - e)^(-1/2), whose series is complete to float64 after e^3.
HWY_INLINE Real inverse_root(const Real& x) {
  Real y;
  SOMBRERO_EACH_VECTOR y.v[i] = V{_mm512_rsqrt14_pd(x.v[i].raw)};
  const Real e = 1.0 - x * y * y;
  return y + y * e * (0.5 + e * (0.375 + e * 0.3125));
}
#else
HWY_INLINE Real inverse_root(const Real& x) { return 1.0 / sqrt(x); }
#endif

HWY_INLINE Condition operator<(const Real& a, const Real& b) {
  SOMBRERO_RETURN_EACH(Condition, hn::Lt(a.v[i], b.v[i]));
}
HWY_INLINE Condition operator<=(const Real& a, const Real& b) {
  SOMBRERO_RETURN_EACH(Condition, hn::Le(a.v[i], b.v[i]));
}
HWY_INLINE Condition operator==(const Real& a, const Real& b) {
  SOMBRERO_RETURN_EACH(Condition, hn::Eq(a.v[i], b.v[i]));
}
HWY_INLINE Condition operator&&(const Condition& a, const Condition& b) {
  SOMBRERO_RETURN_EACH(Condition, hn::And(a.v[i], b.v[i]));
}
HWY_INLINE Condition operator||(const Condition& a, const Condition& b) {
  SOMBRERO_RETURN_EACH(Condition, hn::Or(a.v[i], b.v[i]));
}
HWY_INLINE Condition operator!(const Condition& a) { SOMBRERO_RETURN_EACH(Condition, hn::Not(a.v[i])); }
HWY_INLINE Condition is_finite(const Real& a) { return abs(a) < HUGE_VAL; }
HWY_INLINE Real pick(const Condition& condition, const Real& if_true, const Real& if_false) {
  SOMBRERO_RETURN_EACH(Real, hn::IfThenElse(condition.v[i], if_true.v[i], if_false.v[i]));
}

/// One bit for each lane.
HWY_INLINE std::uint32_t bits_of(const Condition& condition) {
  std::uint32_t bits = 0;
  SOMBRERO_EACH_VECTOR {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Tag(), condition.v[i], bytes.data());
    bits |= std::uint32_t{bytes[0]} << i * kVectorLanes;
  }
  return bits;
}
HWY_INLINE bool in_any_lane(const Condition& condition) { return bits_of(condition) != 0; }

#undef SOMBRERO_RETURN_EACH
#undef SOMBRERO_EACH_VECTOR

struct Real2 {
  Real x, y;
  HWY_INLINE Real2(const Real& first, const Real& second) : x(first), y(second) {}
};

struct Real4;

struct Real3 {
  Real x, y, z;
  Real3() = default;
  HWY_INLINE Real3(const Real& first, const Real& second, const Real& third)
      : x(first), y(second), z(third) {}
  HWY_INLINE explicit Real3(const glm::dvec3& all) : x(all.x), y(all.y), z(all.z) {}
  HWY_INLINE explicit Real3(const Real4& four);

  [[nodiscard]] HWY_INLINE glm::dvec3 at(int lane) const { return {x.at(lane), y.at(lane), z.at(lane)}; }
  HWY_INLINE void set(int lane, const glm::dvec3& value) {
    x.set(lane, value.x);
    y.set(lane, value.y);
    z.set(lane, value.z);
  }
};

struct Real4 {
  Real x, y, z, w;
  HWY_INLINE Real4(const Real3& three, const Real& last) : x(three.x), y(three.y), z(three.z), w(last) {}
};

HWY_INLINE Real3::Real3(const Real4& four) : x(four.x), y(four.y), z(four.z) {}

HWY_INLINE Real2 operator+(const Real2& a, const Real2& b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Real2 operator+(const Real2& a, const glm::dvec2& b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Real2 operator*(const Real2& a, const Real& b) { return {a.x * b, a.y * b}; }
HWY_INLINE Real3 operator+(const Real3& a, const Real3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Real3 operator-(const Real3& a, const Real3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Real3 operator*(const Real3& a, const Real& b) { return {a.x * b, a.y * b, a.z * b}; }
HWY_INLINE Real4 operator*(const Real4& a, const Real& b) { return {Real3(a) * b, a.w * b}; }
HWY_INLINE Real dot(const Real3& a, const Real3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Real3 pick(const Condition& condition, const Real3& if_true, const Real3& if_false) {
  return {pick(condition, if_true.x, if_false.x), pick(condition, if_true.y, if_false.y),
          pick(condition, if_true.z, if_false.z)};
}

HWY_INLINE Real2 cosine_and_sine(const Real& angle) { return {cos(angle), sin(angle)}; }

/// As formulas::logarithms(). The second term of the logarithm restores what rounding takes from 1 + x.
HWY_INLINE Real2 logarithms(const Real& x) {
  const Real sum = 1.0 + x, inverse = 1.0 / sum;
  const Real logarithm = log(sum) + (x - (sum - 1.0)) * inverse;
  return {logarithm, pick(x < 1e-4, x * x * (0.5 - x * (2.0 / 3 - 0.75 * x)), logarithm - x * inverse)};
}

#include "numerics/potential_laws.glsl.h"

}  // namespace sombrero::orbits::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
