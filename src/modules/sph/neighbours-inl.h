// Finds the neighbours of a vector's worth of particles. Included once for each Highway target.
//
// Each lane is one particle, and the sums take one neighbour at a time, for all the lanes. So nothing is
// gathered, each sum has one order, and the particles share one search.

#if defined(SOMBRERO_GAS_NEIGHBOURS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOMBRERO_GAS_NEIGHBOURS_INL_H
#undef SOMBRERO_GAS_NEIGHBOURS_INL_H
#else
#define SOMBRERO_GAS_NEIGHBOURS_INL_H
#endif

#include "compute/cpu/lanes-inl.h"
#include "modules/sph/sph_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using IndexTag = hn::RebindToUnsigned<Tag>;
using Lanes = std::array<float, kLanes>;

struct V3 {
  V x, y, z;
};

HWY_INLINE V dot(const V3& a, const V3& b) { return hn::MulAdd(a.z, b.z, hn::MulAdd(a.y, b.y, a.x * b.x)); }
HWY_INLINE V3 minus(const V3& a, const float* b) {
  return {a.x - all_lanes(b[0]), a.y - all_lanes(b[1]), a.z - all_lanes(b[2])};
}
HWY_INLINE V folded(V x) { return x - hn::Round(x); }

template <bool kWraps>
HWY_INLINE V3 offset_from(const V3& position, const Record& position_j) {
  const V3 offset = minus(position, &position_j.x);
  return kWraps ? V3{folded(offset.x), folded(offset.y), folded(offset.z)} : offset;
}

struct KernelValue {
  V w, slope;  // -dw/dq, over kSlopeFactor
};

/// In 3D the cubic spline (1 - q)^3 - 4 (1/2 - q)^3, whose terms end at zero, since its error is smallest
/// where a flow has stretched the particles' spacing. In 2D, where more neighbours cost little and would
/// cause that kernel's pairing instability, Wendland's (1 - q)^4 (1 + 4 q) (Dehnen and Aly 2012).
template <bool k3D>
HWY_INLINE KernelValue kernel_at(V r, V inverse_support) {
  const V zero = hn::Zero(Tag());
  const V t = hn::Max(hn::NegMulAdd(r, inverse_support, all_lanes(1)), zero);
  const V t2 = t * t;
  if constexpr (k3D) {
    const V inner = hn::Max(hn::MulSub(t, all_lanes(2), all_lanes(1)), zero);
    return {hn::NegMulAdd(inner * inner, inner * all_lanes(0.5F), t2 * t), hn::NegMulAdd(inner, inner, t2)};
  } else {
    const V q = r * inverse_support;
    return {t2 * t2 * hn::MulAdd(q, all_lanes(4), all_lanes(1)), t2 * t * q};
  }
}
template <bool k3D>
inline constexpr float kSlopeFactor = k3D ? 3 : 20;

/// A pair's terms are found in stages, for this many neighbours at a time. One long chain of dependent
/// operations would leave the processor waiting.
inline constexpr std::size_t kStageLength = 32;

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

HWY_INLINE Lanes lanes_of(V vector) {
  Lanes lanes;
  hn::StoreU(vector, Tag(), lanes.data());
  return lanes;
}

/// Active particles that lie close together. Spare lanes repeat the first.
struct Batch {
  std::array<std::uint32_t, kLanes> members;
  int count = 0;

  /// Takes the next active particles from the range. Returns false if there are none.
  bool fill(const gas::Fluid& fluid, IndexRange& range) {
    constexpr std::size_t kWidestSpan = 4 * kLanes;
    for (count = 0;
         range.size() > 0 && count < kLanes && (count == 0 || range.begin < members[0] + kWidestSpan);
         ++range.begin) {
      if (fluid.steps[range.begin] >= 0) members[count++] = static_cast<std::uint32_t>(range.begin);
    }
    if (count > 0) std::fill(members.begin() + count, members.end(), members[0]);
    return count > 0;
  }

  template <class T>
  [[nodiscard]] HWY_INLINE V load(std::span<const T> records, std::size_t word) const {
    Lanes lanes;
    for (int lane = 0; lane < kLanes; ++lane)
      lanes[lane] = reinterpret_cast<const float*>(&records[members[lane]])[word];
    return hn::LoadU(Tag(), lanes.data());
  }
  template <class T>
  [[nodiscard]] HWY_INLINE V3 load_vector(std::span<const T> records) const {
    return {load(records, 0), load(records, 1), load(records, 2)};
  }
};

/// With `kMutual`, it also finds the particles whose own supports reach the batch.
template <bool kMutual>
class Search {
 public:
  HWY_INLINE Search(const gas::Fluid& fluid, const V3& position, V inverse_search_radius,
                    gas::Scratch& scratch)
      : inverse_reach_(hn::MinOfLanes(Tag(), inverse_search_radius)), periodic_(fluid.parameters.periodic) {
    const auto bound = [](V x, V& centre, V& extent) HWY_ATTR {
      const V low = hn::MinOfLanes(Tag(), x);
      const V high = hn::MaxOfLanes(Tag(), x);
      centre = (low + high) * all_lanes(0.5F);
      extent = hn::Max(high - centre, centre - low);
    };
    bound(position.x, centre_.x, extent_.x);
    bound(position.y, centre_.y, extent_.y);
    bound(position.z, centre_.z, extent_.z);
    const std::size_t boxes = find_boxes(fluid.tree, scratch);
    find_points(fluid, boxes, scratch);
    wraps ? keep_reached<true>(fluid, position, inverse_search_radius)
          : keep_reached<false>(fluid, position, inverse_search_radius);
  }

  std::span<std::uint32_t> found;
  bool wraps = false;  // whether any pair may lie across the box's edge

 private:
  static constexpr std::size_t kWidth = BoxTree::kWidth;

  /// Whether each of some boxes, or points, is within reach of the batch's box.
  [[nodiscard]] HWY_INLINE auto are_near(V3 offset, const V3& extent, V inverse_search_radius) const {
    if (periodic_) offset = {folded(offset.x), folded(offset.y), folded(offset.z)};
    const V zero = hn::Zero(Tag());
    const V3 gap{hn::Max(hn::Abs(offset.x) - extent.x, zero), hn::Max(hn::Abs(offset.y) - extent.y, zero),
                 hn::Max(hn::Abs(offset.z) - extent.z, zero)};
    const V inverse = kMutual ? hn::Min(inverse_search_radius, inverse_reach_) : inverse_reach_;
    return hn::Lt(dot(gap, gap) * inverse * inverse, all_lanes(1));
  }

  template <class Choice>
  HWY_INLINE static std::size_t append(std::size_t first, Choice chosen, std::uint32_t* end) {
    const IndexTag indices;
    hn::StoreU(compress(hn::Iota(indices, first), hn::RebindMask(indices, chosen)), indices, end);
    return hn::CountTrue(Tag(), chosen);
  }

  static void make_room(std::vector<std::uint32_t>& list, std::size_t parents) {
    if (list.size() < (parents + 1) * kWidth) list.resize(2 * (parents + 1) * kWidth);
  }

  HWY_INLINE std::size_t find_boxes(const BoxTree& tree, gas::Scratch& scratch) const {
    make_room(scratch.boxes, 1);
    scratch.boxes[0] = 0;
    std::size_t count = 1;
    for (std::size_t level = tree.levels.size(); level-- > 0;) {
      std::swap(scratch.boxes, scratch.parents);
      make_room(scratch.boxes, count);
      std::uint32_t* const kept = scratch.boxes.data();
      for (const std::uint32_t parent : std::span(scratch.parents).first(std::exchange(count, 0))) {
        const BoxTree::Siblings& boxes = tree.levels[level][parent];
        for (std::size_t k = 0; k < kWidth; k += kLanes) {
          const auto at = [&](const std::array<float, kWidth>& column)
                              HWY_ATTR { return hn::Load(Tag(), &column[k]); };
          const auto chosen = are_near({at(boxes.centre[0]) - centre_.x, at(boxes.centre[1]) - centre_.y,
                                        at(boxes.centre[2]) - centre_.z},
                                       {at(boxes.extent[0]) + extent_.x, at(boxes.extent[1]) + extent_.y,
                                        at(boxes.extent[2]) + extent_.z},
                                       at(boxes.inverse_search_radius));
          count += append(parent * kWidth + k, chosen, kept + count);
        }
      }
    }
    return count;
  }

  HWY_INLINE void find_points(const gas::Fluid& fluid, std::size_t boxes, gas::Scratch& scratch) {
    make_room(scratch.near, boxes);
    std::uint32_t* const kept = scratch.near.data();
    std::size_t count = 0;
    V farthest = hn::Zero(Tag());  // of any pair along an axis
    for (const std::uint32_t box : std::span(scratch.boxes).first(boxes)) {
      for (std::size_t first = box * kWidth; first < (box + 1) * kWidth; first += kLanes) {
        V x, y, z, inverse_search_radius;
        hn::LoadInterleaved4(Tag(), &fluid.positions[first].x, x, y, z, inverse_search_radius);
        const V3 offset{x - centre_.x, y - centre_.y, z - centre_.z};
        count += append(first, are_near(offset, extent_, inverse_search_radius), kept + count);
        if (!periodic_) continue;
        farthest = hn::Max(hn::Max(farthest, hn::Abs(offset.x) + extent_.x),
                           hn::Max(hn::Abs(offset.y) + extent_.y, hn::Abs(offset.z) + extent_.z));
      }
    }
    while (count > 0 && kept[count - 1] >= fluid.sources.size()) --count;
    found = {kept, count};
    wraps = !hn::AllTrue(Tag(), hn::Lt(farthest, all_lanes(0.5F)));
  }

  template <bool kWraps>
  HWY_INLINE void keep_reached(const gas::Fluid& fluid, const V3& position, V inverse_search_radius) {
    const Record* const positions = fluid.positions.data();
    const V inverse2 = inverse_search_radius * inverse_search_radius;
    std::uint32_t* const list = found.data();
    std::size_t count = 0;
    for (const std::uint32_t other : found) {
      const V3 offset = offset_from<kWraps>(position, positions[other]);
      const V others = all_lanes(positions[other].w);
      const V q2 = dot(offset, offset) * (kMutual ? hn::Min(inverse2, others * others) : inverse2);
      list[count] = other;
      count += hn::AllFalse(Tag(), hn::Lt(q2, all_lanes(1))) ? 0 : 1;
    }
    found = found.first(count);
  }

  V3 centre_, extent_;
  V inverse_reach_;
  bool periodic_;
};

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
