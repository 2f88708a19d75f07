// Finds the neighbours of a batch of particles. Included once for each Highway target.
//
// The batch shares one walk of the tree, and each group of four particles gets one list. Over half of a
// group's pairs are then within reach, against a third for a list of the whole batch, and no sum needs a
// gather. The lists are in the order of the gas array, so they depend neither on the threads nor on the
// boxes' sizes.

#if defined(SOMBRERO_GAS_NEIGHBOURS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOMBRERO_GAS_NEIGHBOURS_INL_H
#undef SOMBRERO_GAS_NEIGHBOURS_INL_H
#else
#define SOMBRERO_GAS_NEIGHBOURS_INL_H
#endif

#include <utility>

#include "modules/sph/gas_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::gas::HWY_NAMESPACE {

struct Neighbours {
  /// For each group. A list includes the group itself, and is followed by a vector's worth of copies of
  /// its first index.
  std::array<std::span<const std::uint32_t>, kBlocks> lists;
  bool wraps;  // whether any pair may lie across the edge of the periodic box
};

/// Finds the particles within the support of any target. With `kMutual`, it also finds those whose own
/// supports reach a target.
template <bool kMutual, bool kPeriodic>
class Search {
 public:
  /// The targets are the lanes in `wanted`: their positions and inverse supports.
  static HWY_NOINLINE HWY_FLATTEN Neighbours run(const Fluid& fluid, const Real4& targets, unsigned wanted,
                                                 Scratch& scratch) {
    Search search(targets, wanted);
    const std::span<const std::uint32_t> leaves = search.find_leaves(fluid.tree, scratch);
    for (std::size_t k = 0; k < leaves.size() && !fluid.stamps.empty(); ++k) {
      if (fluid.stamps[leaves[k]].load(std::memory_order_acquire) != fluid.stamp)
        predict_leaf_once(fluid, leaves[k]);
    }
    // A batch of outliers may reach most of the gas, so only some leaves' candidates are held at once.
    for (std::size_t first = 0; first < leaves.size(); first += kLeavesAtOnce) {
      Candidates candidates;
      search.find_candidates(fluid, leaves.subspan(first, std::min(kLeavesAtOnce, leaves.size() - first)),
                             candidates);
      search.keep_reached(candidates, scratch);
    }
    Neighbours found{.wraps = search.wraps_};
    for (int group = 0; group < kBlocks; ++group) {
      const std::size_t count = search.counts_[group];
      std::uint32_t* const list = scratch.neighbours[group].data();
      if (count > 0) hn::StoreU(hn::Set(IndexTag(), list[0]), IndexTag(), list + count);
      found.lists[group] = {list, count};
    }
    return found;
  }

 private:
  static constexpr std::size_t kLeavesAtOnce = 128;

  /// The particles within reach of the targets' box, with their offsets from its centre.
  struct alignas(64) Candidates {
    template <class T>
    using Column = std::array<T, (kLeavesAtOnce + 1) * kLeafSize>;
    Column<float> x, y, z, inverse_support;
    Column<std::uint32_t> indices;
    std::size_t count;
    bool has_unique_images;  // whether the image nearest to the centre is the nearest to every target
  };

  /// Repeats a target in the other lanes, and finds the targets' bounding box.
  HWY_INLINE Search(const Real4& all, unsigned wanted)
      : targets_(all), is_wanted_(lanes_in(wanted)), wanted_(wanted) {
    for (Real* column : {&targets_.x, &targets_.y, &targets_.z, &targets_.w})
      *column = pick(is_wanted_, *column, Lanes(*column)[std::countr_zero(wanted)]);
    if (kPeriodic) {
      const Real3 first{hn::GetLane(targets_.x.v), hn::GetLane(targets_.y.v), hn::GetLane(targets_.z.v)};
      const Real3 x = first + folded(targets_.xyz() - first, true);
      targets_ = {x.x, x.y, x.z, targets_.w};
    }
    const Record low = reduce(targets_, Least()), high = reduce(targets_, Greatest());
    const Record middle = (low + high) * 0.5F, half = glm::max(high - middle, middle - low);
    centre_ = {middle.x, middle.y, middle.z};
    extent_ = {half.x, half.y, half.z};
    inverse_reach_ = low.w;
  }

  /// Whether each of some boxes, or points, is within reach of the targets' box.
  [[nodiscard]] HWY_INLINE Condition are_near(const Real3& offset, const Real3& extent,
                                              Real inverse_support) const {
    const Real3 gap{max(abs(offset.x) - extent.x, 0.0F), max(abs(offset.y) - extent.y, 0.0F),
                    max(abs(offset.z) - extent.z, 0.0F)};
    const Real inverse = kMutual ? min(inverse_support, inverse_reach_) : inverse_reach_;
    return dot(gap, gap) * (inverse * inverse) < 1.0F;
  }

  static HWY_INLINE void append(hn::Vec<IndexTag> indices, Condition chosen, std::uint32_t* end) {
    hn::StoreU(simd::compress(indices, hn::RebindMask(IndexTag(), chosen.mask)), IndexTag(), end);
  }
  static HWY_INLINE hn::Vec<IndexTag> indices_from(std::size_t first) {
    return hn::Add(hn::Iota(IndexTag(), 0), hn::Set(IndexTag(), first));
  }

  static HWY_NOINLINE void grow(std::vector<std::uint32_t>& list, std::size_t count) {
    list.resize(2 * count);
  }
  static std::uint32_t* with_room(std::vector<std::uint32_t>& list, std::size_t boxes) {
    if (const std::size_t count = (boxes + 2) * kLeafSize; list.size() < count) grow(list, count);
    return list.data();
  }

  HWY_INLINE std::span<const std::uint32_t> find_leaves(const cpu::BoxTree& tree, Scratch& scratch) const {
    *with_room(scratch.boxes, 0) = 0;
    std::size_t count = 1;
    for (std::size_t level = tree.levels.size(); level-- > 0;) {
      std::swap(scratch.boxes, scratch.parents);
      std::uint32_t* const kept = with_room(scratch.boxes, count);
      const cpu::BoxTree::Siblings* const all = tree.levels[level].data();
      for (const std::uint32_t parent : std::span(scratch.parents).first(std::exchange(count, 0))) {
        const cpu::BoxTree::Siblings& boxes = all[parent];
        for (std::size_t k = 0; k < kLeafSize; k += kLanes) {
          const auto at = [&](const auto& column) HWY_ATTR { return Real(hn::Load(Tag(), &column[k])); };
          const auto each = [&](const auto& axes) HWY_ATTR {
            return Real3{at(axes[0]), at(axes[1]), at(axes[2])};
          };
          const Condition chosen = are_near(folded(each(boxes.centre) - centre_, kPeriodic),
                                            each(boxes.extent) + extent_, at(boxes.inverse_search_radius));
          append(indices_from(parent * kLeafSize + k), chosen, kept + count);
          count += hn::CountTrue(Tag(), chosen.mask);
        }
      }
    }
    return std::span(scratch.boxes).first(count);
  }

  HWY_INLINE void find_candidates(const Fluid& fluid, std::span<const std::uint32_t> leaves, Candidates& to) {
    const Record* const positions = fluid.positions.data();
    Real farthest = 0.0F, farthest_image = 0.0F;  // of any pair, along an axis
    std::size_t count = 0;
    for (const std::uint32_t leaf : leaves) {
      for (std::size_t k = 0; k < kLeafSize; k += kLanes) {
        const Real4 points = load_records(positions + leaf * kLeafSize + k);
        const Real3 offset = points.xyz() - centre_, d = folded(offset, kPeriodic);
        const Condition chosen = are_near(d, extent_, points.w);
        const auto keep = [&](Real values, auto& column) HWY_ATTR {
          hn::StoreU(simd::compress(values.v, chosen.mask), Tag(), &column[count]);
        };
        keep(d.x, to.x);
        keep(d.y, to.y);
        keep(d.z, to.z);
        if (kMutual) keep(points.w, to.inverse_support);
        append(indices_from(leaf * kLeafSize + k), chosen, &to.indices[count]);
        count += hn::CountTrue(Tag(), chosen.mask);
        if (!kPeriodic) continue;
        // The last leaf is padded with NaNs, which must not replace the greatest distance so far.
        const auto widened = [&](Real most, const Real3& by) HWY_ATTR {
          const Real distance = max(abs(by.x) + extent_.x, max(abs(by.y) + extent_.y, abs(by.z) + extent_.z));
          return pick(chosen && distance > most, distance, most);
        };
        farthest = widened(farthest, offset);
        farthest_image = widened(farthest_image, d);
      }
    }
    wraps_ |= bits_of(farthest >= 0.5F) != 0;
    to.has_unique_images = bits_of(farthest_image >= 0.5F) == 0;
    to.count = count;
    // The last vector is loaded whole.
    for (auto* column : {&to.x, &to.y, &to.z, &to.inverse_support})
      hn::StoreU(Real(1).v, Tag(), &(*column)[count]);
  }

  /// Lists for each group the candidates x that any of its targets t reaches, by the test
  /// H^2 - t.t + 2 t.x > x.x, which takes fewer operations than the distance. Its margin exceeds its rounding
  /// error. In a periodic box that is too small for the test, every candidate is listed.
  HWY_INLINE void keep_reached(const Candidates& from, Scratch& scratch) {
    constexpr float kMargin = 1e-6F, kRoughMargin = 1e-3F;
    const Real3 t = targets_.xyz() - centre_;
    Real3 doubled = t + t;
    Real t2 = pick(is_wanted_, dot(t, t) * (1 - kMargin), HUGE_VALF);
    Real own_reach2 = from.has_unique_images ? (1 + kMargin) / (targets_.w * targets_.w) : Real(1e30F);
    Real own_excess = own_reach2 - t2;
    keep_in_memory(doubled);
    keep_in_memory(t2);
    keep_in_memory(own_reach2);
    keep_in_memory(own_excess);
    const std::size_t candidates = from.count;
    std::array<std::uint32_t*, kBlocks> ends;
    for (int group = 0; group < kBlocks; ++group)
      ends[group] =
          with_room(scratch.neighbours[group], (counts_[group] + candidates) / kLeafSize) + counts_[group];
    for (std::size_t first = 0; first < candidates; first += kLanes) {
      const auto at = [&](const auto& column) HWY_ATTR { return Real(hn::Load(Tag(), &column[first])); };
      const Real3 x{at(from.x), at(from.y), at(from.z)};
      const Real reach2 =
          kMutual ? (1 + kRoughMargin) * rough_inverse(at(from.inverse_support) * at(from.inverse_support))
                  : 0.0F;
      const Real x2 = pick(hn::FirstN(Tag(), std::min<std::size_t>(candidates - first, kLanes)),
                           dot(x, x) * (1 - kMargin), HUGE_VALF);
      const auto some = hn::Load(IndexTag(), &from.indices[first]);
      const auto left_side = [&](int lane) HWY_ATTR {
        const Real3 to = spread(doubled, lane);
        const Real excess =
            kMutual ? max(reach2, spread(own_reach2, lane)) - spread(t2, lane) : spread(own_excess, lane);
        return to.z * x.z + (to.y * x.y + (to.x * x.x + excess));
      };
#pragma GCC unroll 4
      for (int group = 0; group < kBlocks; ++group) {
        if ((wanted_ & group_bits(group)) == 0) continue;
        Real best = left_side(group * kGroupSize);
#pragma GCC unroll 4
        for (int k = 1; k < kGroupSize; ++k) best = max(best, left_side(group * kGroupSize + k));
        const Condition chosen = best > x2;
        append(some, chosen, ends[group]);
        ends[group] += hn::CountTrue(Tag(), chosen.mask);
      }
    }
    for (int group = 0; group < kBlocks; ++group)
      counts_[group] = ends[group] - scratch.neighbours[group].data();
  }

  Real4 targets_;
  Condition is_wanted_;
  unsigned wanted_;
  Real3 centre_, extent_;
  Real inverse_reach_;
  bool wraps_ = false;
  std::array<std::size_t, kBlocks> counts_{};  // of each group's list
};

/// Calls add(offset, the neighbours' inverse supports, their indices) for each vector of a group's pairs. The
/// offsets are found first, for many pairs, since one long chain of dependent operations would leave the
/// processor waiting.
template <class Add>
HWY_INLINE void for_each_pair(const Record* positions, const Real3& own_position,
                              std::span<const std::uint32_t> neighbours, bool wraps, Add&& add) {
  constexpr std::size_t kStageLength = 48;
  struct Pair {
    PairOffset offset;
    Real inverse_support;
  };
  std::array<Pair, kStageLength> pairs;
  for (std::size_t first = 0; first < neighbours.size(); first += kStageLength * kBlocks) {
    const std::size_t count = std::min(kStageLength * kBlocks, neighbours.size() - first);
    const std::size_t vectors = (count + kBlocks - 1) / kBlocks;
    const std::uint32_t* const indices = &neighbours[first];
    for (std::size_t k = 0; k < vectors; ++k) {
      const Real4 other = spread_in_blocks(positions, indices + k * kBlocks);
      pairs[k].offset = pair_offset(folded(own_position - other.xyz(), wraps));
      pairs[k].inverse_support = other.w;
    }
    // The blocks beyond the list's end are put out of reach.
    PairOffset& last = pairs[vectors - 1].offset;
    const Condition is_listed = hn::FirstN(Tag(), (count - (vectors - 1) * kBlocks) * kGroupSize);
    last.r = pick(is_listed, last.r, 1e3F);
    for (std::size_t k = 0; k < vectors; ++k)
      add(pairs[k].offset, pairs[k].inverse_support, indices + k * kBlocks);
  }
}

template <bool kMutual>
HWY_INLINE Neighbours find_neighbours(const Fluid& fluid, const Real4& targets, unsigned wanted,
                                      Scratch& scratch) {
  return fluid.parameters.is_periodic != 0 ? Search<kMutual, true>::run(fluid, targets, wanted, scratch)
                                           : Search<kMutual, false>::run(fluid, targets, wanted, scratch);
}

}  // namespace sombrero::gas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
