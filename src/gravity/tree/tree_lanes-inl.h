// Cells and the force law in vector lanes, for the tree's kernels. Included once for each Highway target.

#if defined(SOMBRERO_CPU_TREE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOMBRERO_CPU_TREE_LANES_INL_H
#undef SOMBRERO_CPU_TREE_LANES_INL_H
#else
#define SOMBRERO_CPU_TREE_LANES_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <cstring>

#include "compute/cpu/lanes-inl.h"
#include "gravity/tree/tree_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using WordTag = hn::RebindToUnsigned<Tag>;
using Words = hn::Vec<WordTag>;
using Mask = hn::Mask<Tag>;

/// An array of SIMD vectors. std::array would drop the vector type's attributes.
template <int kCount>
struct Vectors {
  V items[kCount];  // NOLINT(modernize-avoid-c-arrays)
  HWY_INLINE V& operator[](int i) { return items[i]; }
  HWY_INLINE const V& operator[](int i) const { return items[i]; }
};

struct V3 {
  V x, y, z;
  HWY_INLINE const V& operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
};

struct V4 : V3 {
  V w;
};

HWY_INLINE V3 all_lanes(const glm::vec3& x) { return {all_lanes(x.x), all_lanes(x.y), all_lanes(x.z)}; }
HWY_INLINE V3 operator-(const V3& a, const V3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE V3 operator*(const V3& a, V scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
HWY_INLINE V dot_plus(const V3& a, const V3& b, V more) {
  return hn::MulAdd(a.z, b.z, hn::MulAdd(a.y, b.y, hn::MulAdd(a.x, b.x, more)));
}
HWY_INLINE V dot(const V3& a, const V3& b) { return hn::MulAdd(a.z, b.z, hn::MulAdd(a.y, b.y, a.x * b.x)); }
HWY_INLINE V largest_coordinate(const V3& a) {
  return hn::Max(hn::Max(hn::Abs(a.x), hn::Abs(a.y)), hn::Abs(a.z));
}

enum CellQuad { kCentreQuad, kSizeQuad, kSquaresQuad, kProductsQuad };

/// One SIMD vector of entries from a source list. Transposing blocks of four floats is faster than gathering.
template <bool kPeriodic>
class SourceLanes {
 public:
  HWY_INLINE SourceLanes(const TreeLaw& law, const SourceList& list, std::size_t first)
      : cells_(law.forest->cells.data()), sources_(list.data() + first), left_(list.size() - first) {}

  [[nodiscard]] HWY_INLINE Words sources() const { return hn::LoadU(WordTag(), sources_); }

  /// Returns the offset from `x` to each source in xyz, and its mass in w. Masses past the list's end are
  /// zero.
  [[nodiscard]] HWY_INLINE V4 relative_to(const glm::vec3& x) const {
    const V4 centre = quad(kCentreQuad);
    V3 offset = centre - all_lanes(x);
    if constexpr (kPeriodic) offset = {offset.x + shift<0>(), offset.y + shift<1>(), offset.z + shift<2>()};
    return {offset, hn::IfThenElseZero(hn::FirstN(Tag(), std::min<std::size_t>(left_, kLanes)), centre.w)};
  }

  [[nodiscard]] HWY_INLINE V4 quad(CellQuad which) const {
#if HWY_TARGET == HWY_SCALAR
    V4 result;
    std::memcpy(&result, address(0, which), sizeof(result));
    return result;
#else
    const Tag d;
    const hn::Repartition<std::uint64_t, Tag> pairs;
    const V a = every_fourth(d, 0, which);
    const V b = every_fourth(d, 1, which);
    const V c = every_fourth(d, 2, which);
    const V e = every_fourth(d, 3, which);
    const auto xy_low = hn::BitCast(pairs, hn::InterleaveLower(d, a, b));
    const auto xy_high = hn::BitCast(pairs, hn::InterleaveLower(d, c, e));
    const auto zw_low = hn::BitCast(pairs, hn::InterleaveUpper(d, a, b));
    const auto zw_high = hn::BitCast(pairs, hn::InterleaveUpper(d, c, e));
    return {{hn::BitCast(d, hn::InterleaveLower(pairs, xy_low, xy_high)),
             hn::BitCast(d, hn::InterleaveUpper(pairs, xy_low, xy_high)),
             hn::BitCast(d, hn::InterleaveLower(pairs, zw_low, zw_high))},
            hn::BitCast(d, hn::InterleaveUpper(pairs, zw_low, zw_high))};
#endif
  }

 private:
  [[nodiscard]] HWY_INLINE const float* address(int lane, CellQuad which) const {
    return reinterpret_cast<const float*>(&cells_[sources_[lane] >> (kPeriodic ? TreeLaw::kImageBits : 0)]) +
           4 * which;
  }

#if HWY_TARGET != HWY_SCALAR
  template <class D>
  [[nodiscard]] HWY_INLINE hn::Vec<D> every_fourth(D d, int lane, CellQuad which) const {
    constexpr int kWidth = static_cast<int>(hn::MaxLanes(D()));
    if constexpr (kWidth == 4) {
      return hn::Load(d, address(lane, which));
    } else {
      const hn::Half<D> half;
      return hn::Combine(d, every_fourth(half, lane + kWidth / 2, which), every_fourth(half, lane, which));
    }
  }
#endif

  template <int kAxis>
  [[nodiscard]] HWY_INLINE V shift() const {
    const Words bits = hn::And(hn::ShiftRight<2 * kAxis>(sources()), hn::Set(WordTag(), 3));
    return hn::ConvertTo(Tag(), hn::BitCast(hn::RebindToSigned<Tag>(), bits)) - all_lanes(1);
  }

  const Cell* cells_;
  const Source* sources_;
  std::size_t left_;
};

/// The force law on SIMD vectors. kImages allows offsets beyond the nearest image, which are not softened.
template <bool kIsNewtonian, bool kImages>
class LawLanes {
 public:
  static constexpr bool kNewtonian = kIsNewtonian;
  static constexpr bool kPeriodic = kImages;

  /// The field of a unit mass at the softened distance r.
  struct Values {
    V inverse;   // 1 / r
    V strength;  // r^-power
    V potential;
  };

  HWY_INLINE explicit LawLanes(const TreeLaw& law)
      : power_(static_cast<float>(law.law.power)), min_r2_(law.min_r2) {}

  [[nodiscard]] HWY_INLINE float power() const { return kNewtonian ? 2 : power_; }

  /// `nearest` is the squared softening of the nearest image.
  [[nodiscard]] HWY_INLINE V softening2(const V3& offset, V nearest) const {
    if constexpr (!kPeriodic) return nearest;
    return hn::IfThenElse(largest_coordinate(offset) <= all_lanes(0.5F), nearest, all_lanes(min_r2_));
  }
  /// Zero for the images that are not softened.
  [[nodiscard]] HWY_INLINE V if_softened(const V3& offset, V value) const {
    if constexpr (!kPeriodic) return value;
    return hn::IfThenElseZero(largest_coordinate(offset) <= all_lanes(0.5F), value);
  }
  [[nodiscard]] HWY_INLINE V softened_r2(const V3& offset, V nearest) const {
    return dot_plus(offset, offset, softening2(offset, nearest));
  }

  [[nodiscard]] HWY_INLINE Values at(V r2) const {
    const V inverse = inverse_root(r2);
    if constexpr (kNewtonian) return {inverse, inverse * inverse, hn::Neg(inverse)};
    const V log_r2 = hn::Log(Tag(), r2);
    const V strength = hn::Exp(Tag(), log_r2 * all_lanes(-0.5F * power_));
    return {inverse, strength,
            power_ == 1 ? log_r2 * all_lanes(0.5F) : strength * (r2 * inverse) * all_lanes(1 / (1 - power_))};
  }

 private:
  float power_;
  float min_r2_;
};

/// Calls Kernel<LawLanes<...>>::run(law, arguments...) with the specialisation that matches the law.
template <template <class> class Kernel, class... Arguments>
HWY_INLINE auto run_with_law(const TreeLaw& law, bool images, Arguments&&... arguments) {
  if (law.law.is_newtonian()) {
    return images ? Kernel<LawLanes<true, true>>::run(law, arguments...)
                  : Kernel<LawLanes<true, false>>::run(law, arguments...);
  }
  return images ? Kernel<LawLanes<false, true>>::run(law, arguments...)
                : Kernel<LawLanes<false, false>>::run(law, arguments...);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
