// The SPH formulas for SIMD lanes, and the moves between records and lanes. Included once for each Highway
// target.

#if defined(SOMBRERO_GAS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOMBRERO_GAS_LANES_INL_H
#undef SOMBRERO_GAS_LANES_INL_H
#else
#define SOMBRERO_GAS_LANES_INL_H
#endif

#include <bit>
#include <cstring>

#include "compute/cpu/lanes-inl.h"
#include "modules/sph/sph_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::gas::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = cpu::HWY_NAMESPACE;
using simd::kLanes;
using simd::Tag;
using simd::V;
using IndexTag = hn::RebindToUnsigned<Tag>;

/// A vector that mixes with floats, as the formulas need.
struct Real {
  V v;
  Real() = default;
  HWY_INLINE Real(V lanes) : v(lanes) {}
  HWY_INLINE Real(float x) : v(hn::Set(Tag(), x)) {}
};
struct Condition {
  hn::Mask<Tag> mask;
  Condition() = default;
  HWY_INLINE Condition(hn::Mask<Tag> lanes) : mask(lanes) {}
  HWY_INLINE explicit Condition(bool all) : mask(hn::FirstN(Tag(), all ? kLanes : 0)) {}
};
struct Real3 {
  Real x, y, z;
};

HWY_INLINE Real operator+(Real a, Real b) { return hn::Add(a.v, b.v); }
HWY_INLINE Real operator-(Real a, Real b) { return hn::Sub(a.v, b.v); }
HWY_INLINE Real operator*(Real a, Real b) { return hn::Mul(a.v, b.v); }
HWY_INLINE Real operator/(Real a, Real b) { return hn::Div(a.v, b.v); }
HWY_INLINE Condition operator<(Real a, Real b) { return hn::Lt(a.v, b.v); }
HWY_INLINE Condition operator<=(Real a, Real b) { return hn::Le(a.v, b.v); }
HWY_INLINE Condition operator>(Real a, Real b) { return b < a; }
HWY_INLINE Condition operator>=(Real a, Real b) { return b <= a; }
HWY_INLINE Condition operator&&(Condition a, Condition b) { return hn::And(a.mask, b.mask); }
HWY_INLINE Condition operator||(Condition a, Condition b) { return hn::Or(a.mask, b.mask); }
HWY_INLINE Condition operator!(Condition a) { return hn::Not(a.mask); }
HWY_INLINE Real pick(Condition condition, Real if_true, Real if_false) {
  return hn::IfThenElse(condition.mask, if_true.v, if_false.v);
}
HWY_INLINE Real min(Real a, Real b) { return hn::Min(a.v, b.v); }
HWY_INLINE Real max(Real a, Real b) { return hn::Max(a.v, b.v); }
HWY_INLINE Real clamp(Real x, Real low, Real high) { return min(max(x, low), high); }
HWY_INLINE Real abs(Real x) { return hn::Abs(x.v); }
HWY_INLINE Real sqrt(Real x) { return hn::Sqrt(x.v); }
HWY_INLINE Real inverse_root(Real x) { return simd::inverse_root(x.v); }
HWY_INLINE Real rough_root(Real x) { return x * simd::approximate_inverse_root(x.v); }
HWY_INLINE Real rough_inverse(Real x) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return hn::ApproximateReciprocal(x.v);
#else
  return 1.0F / x;
#endif
}

HWY_INLINE Real3 operator+(const Real3& a, const Real3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Real3 operator-(const Real3& a, const Real3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Real3 operator*(const Real3& a, Real b) { return {a.x * b, a.y * b, a.z * b}; }
HWY_INLINE Real dot(const Real3& a, const Real3& b) { return a.z * b.z + (a.y * b.y + a.x * b.x); }
HWY_INLINE Real3 cross(const Real3& a, const Real3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#include "modules/sph/sph_formulas.glsl.h"

/// The offset to the nearest image, if the gas is in a periodic box of side 1.
HWY_INLINE Real3 folded(const Real3& d, bool is_periodic) {
  return is_periodic ? d - Real3{hn::Round(d.x.v), hn::Round(d.y.v), hn::Round(d.z.v)} : d;
}

/// One bit for each lane.
HWY_INLINE unsigned bits_of(Condition condition) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), condition.mask, bytes.data());
  std::uint16_t bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof(bits));
  return bits;
}

HWY_INLINE Condition lanes_in(unsigned bits) {
  std::array<std::uint8_t, 8> bytes{};
  std::memcpy(bytes.data(), &bits, sizeof(bits));
  return hn::LoadMaskBits(Tag(), bytes.data());
}

struct Lanes : std::array<float, kLanes> {
  HWY_INLINE explicit Lanes(Real x) { hn::StoreU(x.v, Tag(), data()); }
};

/// Four consecutive floats for each lane.
struct Real4 {
  Real x, y, z, w;
  [[nodiscard]] HWY_INLINE Real3 xyz() const { return {x, y, z}; }
};

HWY_INLINE Real4 in_all_lanes(const float* four) { return {four[0], four[1], four[2], four[3]}; }

HWY_INLINE Real4 load_records(const Record* first) {
  Real4 result;
  hn::LoadInterleaved4(Tag(), &first->x, result.x.v, result.y.v, result.z.v, result.w.v);
  return result;
}
HWY_INLINE void store_records(const Real4& values, Record* first) {
  hn::StoreInterleaved4(values.x.v, values.y.v, values.z.v, values.w.v, Tag(), &first->x);
}

/// The sums over pairs take a group of particles at a time. A vector then consists of blocks, each of which
/// has the group's pairs with one neighbour.
inline constexpr int kGroupSize = std::min(kLanes, 4);
inline constexpr int kBlocks = kLanes / kGroupSize;
constexpr unsigned group_bits(int group) { return ((1U << kGroupSize) - 1) << group * kGroupSize; }

#if HWY_TARGET == HWY_SCALAR

template <std::size_t kStride>
HWY_INLINE Real4 gather_words(const float* base, const std::uint32_t* indices) {
  return in_all_lanes(base + kStride * indices[0]);
}

template <std::size_t kStride>
HWY_INLINE Real4 spread_words(const float* base, const std::uint32_t* indices) {
  return gather_words<kStride>(base, indices);
}

template <class Combine>
HWY_INLINE Record reduce_blocks(Tag /*d*/, V value, Combine /*combine*/) {
  return Record(value.raw);
}

template <class Combine>
HWY_INLINE Record reduce(const Real4& values, Combine /*combine*/) {
  return {values.x.v.raw, values.y.v.raw, values.z.v.raw, values.w.v.raw};
}

#else

/// Transposes each block of four lanes.
HWY_INLINE Real4 transposed(const Real4& rows) {
  const Tag d;
  const hn::Repartition<std::uint64_t, Tag> pairs;
  const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(d, rows.x.v, rows.y.v));
  const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(d, rows.x.v, rows.y.v));
  const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(d, rows.z.v, rows.w.v));
  const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(d, rows.z.v, rows.w.v));
  return {hn::BitCast(d, hn::InterleaveLower(pairs, low01, low23)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, low01, low23)),
          hn::BitCast(d, hn::InterleaveLower(pairs, high01, high23)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, high01, high23))};
}

/// Fills each block from the element at every `kStep`th index.
template <std::size_t kStride, std::size_t kStep, class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const float* base, const std::uint32_t* indices) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, base + kStride * indices[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks<kStride, kStep>(half, base, indices + hn::MaxLanes(half) / 4 * kStep),
                       load_blocks<kStride, kStep>(half, base, indices));
  }
}

template <std::size_t kStride>
HWY_INLINE Real4 gather_words(const float* base, const std::uint32_t* indices) {
  const auto row = [&](int k) HWY_ATTR { return load_blocks<kStride, 4>(Tag(), base, indices + k); };
  return transposed({row(0), row(1), row(2), row(3)});
}

template <std::size_t kStride>
HWY_INLINE Real4 spread_words(const float* base, const std::uint32_t* indices) {
  const V blocks = load_blocks<kStride, 1>(Tag(), base, indices);
  return {hn::Broadcast<0>(blocks), hn::Broadcast<1>(blocks), hn::Broadcast<2>(blocks),
          hn::Broadcast<3>(blocks)};
}

template <class D, class Combine>
HWY_INLINE Record reduce_blocks(D d, hn::Vec<D> blocks, Combine combine) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    Record result;
    hn::StoreU(blocks, d, &result.x);
    return result;
  } else {
    const hn::Half<D> half;
    return reduce_blocks(half, combine(hn::LowerHalf(half, blocks), hn::UpperHalf(half, blocks)), combine);
  }
}

/// Combines the lanes of each of four vectors.
template <class Combine>
HWY_INLINE Record reduce(const Real4& values, Combine combine) {
  const Real4 rows = transposed(values);
  return reduce_blocks(Tag(), combine(combine(rows.x.v, rows.y.v), combine(rows.z.v, rows.w.v)), combine);
}

#endif

struct Sum {
  template <class Vector>
  HWY_INLINE Vector operator()(Vector a, Vector b) const {
    return hn::Add(a, b);
  }
};
struct Least {
  template <class Vector>
  HWY_INLINE Vector operator()(Vector a, Vector b) const {
    return hn::Min(a, b);
  }
};
struct Greatest {
  template <class Vector>
  HWY_INLINE Vector operator()(Vector a, Vector b) const {
    return hn::Max(a, b);
  }
};

/// A group's lanes of a vector in memory, in every block.
HWY_INLINE Real of_group(const Real& stored, int group) {
  return hn::LoadDup128(Tag(), reinterpret_cast<const float*>(&stored) + group * kGroupSize);
}
HWY_INLINE Real3 of_group(const Real3& stored, int group) {
  return {of_group(stored.x, group), of_group(stored.y, group), of_group(stored.z, group)};
}
/// Combines the blocks into the group's lanes of a vector in memory.
template <class Combine = Sum>
HWY_INLINE void set_group(Real& stored, int group, Real blocks, Combine combine = {}) {
  const Record result = reduce_blocks(Tag(), blocks.v, combine);
  std::memcpy(reinterpret_cast<float*>(&stored) + group * kGroupSize, &result, kGroupSize * sizeof(float));
}
HWY_INLINE void set_group(Real3& stored, int group, const Real3& blocks) {
  set_group(stored.x, group, blocks.x);
  set_group(stored.y, group, blocks.y);
  set_group(stored.z, group, blocks.z);
}

/// The four floats at a byte offset within the element at each block's index.
template <class T>
HWY_INLINE Real4 spread_in_blocks(const T* elements, const std::uint32_t* indices, std::size_t offset = 0) {
  return spread_words<sizeof(T) / sizeof(float)>(
      reinterpret_cast<const float*>(elements) + offset / sizeof(float), indices);
}

/// The four floats at a byte offset within the element at each lane's index.
template <class T>
HWY_INLINE Real4 gather(const T* elements, const std::uint32_t* indices, std::size_t offset = 0) {
  return gather_words<sizeof(T) / sizeof(float)>(
      reinterpret_cast<const float*>(elements) + offset / sizeof(float), indices);
}

/// One lane of a vector in memory, in all lanes.
HWY_INLINE Real spread(const Real& stored, int lane) { return reinterpret_cast<const float*>(&stored)[lane]; }
HWY_INLINE Real3 spread(const Real3& stored, int lane) {
  return {spread(stored.x, lane), spread(stored.y, lane), spread(stored.z, lane)};
}
/// Keeps a value in memory from here on. The processor spreads a float as it loads it, at no cost, whereas
/// the compiler would shuffle registers.
template <class T>
HWY_INLINE void keep_in_memory(T& value) {
  asm("" : "+m"(value));
}

/// A particle for each lane.
struct Batch {
  std::array<std::uint32_t, kLanes> members;
  int count = 0;  // the other lanes repeat one of these

  /// The particles from `first` on.
  static HWY_INLINE Batch consecutive(const Fluid& fluid, std::size_t first) {
    const IndexTag d;
    Batch batch{.count = kLanes};
    hn::StoreU(hn::Min(hn::Iota(d, first), hn::Set(d, fluid.particles.size() - 1)), d, batch.members.data());
    return batch;
  }
  template <class T>
  [[nodiscard]] HWY_INLINE Real4 load(std::span<T> elements, std::size_t offset = 0) const {
    return gather(elements.data(), members.data(), offset);
  }
  [[nodiscard]] unsigned bits() const { return (1U << count) - 1; }
};

/// The time since each particle's last forces.
HWY_INLINE Real age_of(const Fluid& fluid, const Real4& drift_velocity, float time) {
  return fluid.length * (time - drift_velocity.w);
}

/// Calls work(batch) for the active particles of some leaves, in batches that lie close together.
template <class Work>
HWY_INLINE void for_active_batches(const Fluid& fluid, std::span<const std::uint32_t> leaves, Work&& work) {
  constexpr std::uint32_t kWidestSpan = 4 * kLanes;
  std::size_t next = 0;
  std::uint32_t first = 0;
  for (unsigned left = 0;;) {
    Batch batch;
    while (batch.count < kLanes && (left != 0 || next < leaves.size())) {
      if (left == 0) {
        first = leaves[next] * kLeafSize;
        left = fluid.active[leaves[next++]];
      }
      const std::uint32_t index = first + std::countr_zero(left);
      if (batch.count > 0 && index >= batch.members[0] + kWidestSpan) break;
      batch.members[batch.count++] = index;
      left &= left - 1;
    }
    if (batch.count == 0) return;
    std::fill(batch.members.begin() + batch.count, batch.members.end(), batch.members[0]);
    work(batch);
  }
}

/// Calls work(constant...) with each flag as a std::bool_constant.
template <class Work>
HWY_INLINE auto with_constants(Work&& work) {
  return work();
}
template <class Work, class... Flags>
HWY_INLINE auto with_constants(Work&& work, bool flag, Flags... more) {
  const auto after = [&](auto first) HWY_ATTR {
    return with_constants([&](auto... rest) HWY_ATTR { return work(first, rest...); }, more...);
  };
  return flag ? after(std::true_type()) : after(std::false_type());
}

}  // namespace sombrero::gas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
