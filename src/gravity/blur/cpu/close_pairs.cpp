// The short-range part of the force split, as in P3M (Hockney and Eastwood 1981). With d the offset in cells
// and r^2 = d.d within the cutoff, a neighbour of mass m adds
//   m d [(r^2 + e^2)^-(P+1)/2 - blurred_force_factor(r^2)].
// With several softenings, e is the smallest, and r^2 also includes the softness of both particles.

#include "gravity/blur/cpu/close_pairs.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/blur/cpu/close_pairs.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "compute/cpu/lanes-inl.h"
#include "compute/cpu/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using pyramid::Remainder;

/// kMixed is whether the particles differ in softness.
template <int kDimensions, bool kNewtonian, bool kMixed>
class ClosePairs {
  static constexpr int kSlots = integer_power(3, kDimensions);
  static constexpr int kColumns = kMixed ? 5 : 4;
  static constexpr float kOctantCells = pyramid::brick_cells(kDimensions) / 2.0F;
  /// Targets that share one interaction list. Fewer make the list shorter, but it is built more often.
  static constexpr std::size_t kGroup = 24;
  /// Targets that are summed in an interleaved loop, to hide the latency of each one's dependency chain.
  static constexpr int kInterleave = 3;
  /// Targets whose lanes are added up together.
  static constexpr std::size_t kBlock = 24;
  static_assert(kBlock % kInterleave == 0 && kBlock % 4 == 0);

  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops a vector's attributes
  /// Particles in units of cells, with a column each for x, y, z, mass and softness. The targets come first.
  struct List {
    std::array<float*, kColumns> columns{};
    std::size_t length = 0;
  };
  struct Particles {
    V column[kColumns];
  };
  struct Box {
    V low[kDimensions];
    V high[kDimensions];
  };

 public:
  ClosePairs(const PairedOctant& octant, PairScratch& scratch, Record* forces)
      : octant_(octant), remainder_(octant.remainder), scratch_(scratch), forces_(forces) {
    std::size_t capacity = std::size_t{2} * kLanes;
    for (int slot = 0; slot < kSlots; ++slot) capacity += octant.around[slot].size();
    // An odd number of cache lines keeps the columns in different cache sets.
    capacity = (divide_up<std::size_t>(capacity, 16) | 1) * 16;
    if (scratch.sources.size() < 2 * kColumns * capacity)
      resize_scratch(scratch.sources, 4 * kColumns * capacity);
    max_chunks_ = capacity / kLanes + kSlots + kLanes;
    if (scratch.chunks.size() < 3 * max_chunks_) resize_scratch(scratch.chunks, 6 * max_chunks_);
    for (int k = 0; k < kColumns; ++k) {
      all_.columns[k] = &scratch.sources[k * capacity];
      near_.columns[k] = &scratch.sources[(kColumns + k) * capacity];
      bodies_[k] = k < 4 ? octant.bodies.columns[k].data() : octant.bodies.softness.data();
    }
  }

  void run() {
    const IndexRange targets{0, list_own()};
    if (targets.size() == 0) return;
    for (std::size_t t = 0; t < targets.end; ++t) __builtin_prefetch(&forces_[targets_[t].index], 1, 2);
    list_neighbours(box_around(targets));
    if (middle_of(targets) == 0) return sum_on(targets, all_);
    split(targets);
  }

 private:
  static HWY_INLINE auto lanes_before(std::size_t i, std::size_t end) {
    return hn::FirstN(Tag(), std::min<std::size_t>(end - i, kLanes));
  }

  static HWY_INLINE Particles load(const List& list, std::size_t i) {
    Particles loaded;
#pragma GCC unroll 5
    for (int k = 0; k < kColumns; ++k) loaded.column[k] = hn::LoadU(Tag(), list.columns[k] + i);
    return loaded;
  }

  /// Loads sorted bodies. A softness is limited to the cutoff, which keeps the polynomials finite.
  static HWY_INLINE Particles load_in_cells(const std::array<const float*, kColumns>& bodies, std::size_t i,
                                            V scale, V cutoff2) {
    Particles loaded;
#pragma GCC unroll 5
    for (int k = 0; k < kColumns; ++k) {
      const V value = hn::LoadU(Tag(), bodies[k] + i);
      loaded.column[k] = k < 3 ? hn::Mul(value, scale)
                               : (k == 3 ? value : hn::Min(hn::Mul(hn::Mul(value, scale), scale), cutoff2));
    }
    return loaded;
  }

  static HWY_INLINE void append(const Particles& particles, hn::Mask<Tag> kept, List& to) {
#pragma GCC unroll 5
    for (int k = 0; k < kColumns; ++k) {
      if (k != 2 || kDimensions == 3)
        hn::StoreU(compress(particles.column[k], kept), Tag(), to.columns[k] + to.length);
    }
    to.length += hn::CountTrue(Tag(), kept);
  }

  static HWY_INLINE auto is_near(const Particles& particles, const Box& box, V cutoff2) {
    V gap2 = kMixed ? particles.column[kColumns - 1] : hn::Zero(Tag());
#pragma GCC unroll 3
    for (int k = 0; k < kDimensions; ++k) {
      const V x = particles.column[k];
      const V gap = hn::Sub(x, hn::Min(hn::Max(x, box.low[k]), box.high[k]));
      gap2 = hn::MulAdd(gap, gap, gap2);
    }
    return hn::Lt(gap2, cutoff2);
  }

  /// Lists the octant's own particles, the active ones first, and returns how many those are.
  std::size_t list_own() {
    const Tag d;
    const IndexRange own = octant_.around[kSlots / 2];
    const V scale = all_lanes(octant_.inverse_cell);
    const V cutoff2 = all_lanes(remainder_.cutoff2);
    targets_ = &octant_.bodies.order[own.begin];
    if (octant_.bodies.is_active.empty()) {
      for (std::size_t i = own.begin; i < own.end; i += kLanes)
        append(load_in_cells(bodies_, i, scale, cutoff2), lanes_before(i, own.end), all_);
      return own.size();
    }
    const std::uint8_t* const is_active = octant_.bodies.is_active.data();
    for (const bool wanted : {true, false}) {
      for (std::size_t i = own.begin; i < own.end; i += kLanes) {
        const auto flags = hn::PromoteTo(hn::RebindToSigned<Tag>(),
                                         hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), is_active + i));
        const auto matches = hn::Eq(hn::ConvertTo(d, flags), all_lanes(wanted ? 1 : 0));
        append(load_in_cells(bodies_, i, scale, cutoff2), hn::And(matches, lanes_before(i, own.end)), all_);
      }
    }
    resize_scratch(scratch_.targets, own.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      scratch_.targets[count] = targets_[i];
      count += is_active[own.begin + i];
    }
    targets_ = scratch_.targets.data();
    return count;
  }

  [[nodiscard]] HWY_INLINE Box box_around(IndexRange targets) const {
    const Tag d;
    Box box;
#pragma GCC unroll 3
    for (int k = 0; k < kDimensions; ++k)
      box.low[k] = box.high[k] = all_lanes(all_.columns[k][targets.begin]);
    for (std::size_t i = targets.begin; i < targets.end; i += kLanes) {
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) {
        const V x =
            hn::IfThenElse(lanes_before(i, targets.end), hn::LoadU(d, all_.columns[k] + i), box.low[k]);
        box.low[k] = hn::Min(box.low[k], x);
        box.high[k] = hn::Max(box.high[k], x);
      }
    }
#pragma GCC unroll 3
    for (int k = 0; k < kDimensions; ++k) {
      box.low[k] = hn::MinOfLanes(d, box.low[k]);
      box.high[k] = hn::MaxOfLanes(d, box.high[k]);
    }
    return box;
  }

  /// Lists the particles of the neighbouring octants that are within the cutoff of the box. The octants are
  /// short and of any length, so they are first cut into chunks of one vector, for a loop with no branches.
  HWY_INLINE void list_neighbours(const Box& box) {
    std::array<std::array<float, 3>, 3> gaps2{};   // by axis and side
    std::array<std::array<float, 4>, 3> shifts{};  // to the periodic image
    for (int k = 0; k < kDimensions; ++k) {
      const float low = hn::GetLane(box.low[k]);
      const float corner = kOctantCells * std::floor(low / kOctantCells);
      gaps2[k] = {square(low - corner), 0, square(corner + kOctantCells - hn::GetLane(box.high[k]))};
      const float period = octant_.inverse_cell;
      if (!octant_.setup.periodic) continue;
      shifts[k][0] = corner <= -period / 2 ? -period : 0;
      shifts[k][2] = corner + kOctantCells >= period / 2 ? period : 0;
    }
    const hn::RebindToUnsigned<Tag> words;
    const auto steps = hn::Mul(hn::Iota(words, 0), hn::Set(words, kLanes));
    std::uint32_t* const begins = scratch_.chunks.data();
    std::uint32_t* const ends = begins + max_chunks_;
    std::uint32_t* const sides = ends + max_chunks_;  // two bits for each axis
    std::size_t chunks = 0;
#pragma GCC unroll 27
    for (int slot = 0; slot < kSlots; ++slot) {
      if (slot == kSlots / 2) continue;
      const IndexRange range = octant_.around[slot];
      const bool reaches =
          gaps2[0][slot % 3] + gaps2[1][slot / 3 % 3] + gaps2[2][slot / 9] < remainder_.cutoff2;
      const std::size_t count = divide_up<std::size_t>(range.size(), kLanes) * std::size_t{reaches};
      std::size_t i = 0;
      do {
        hn::StoreU(hn::Add(steps, hn::Set(words, range.begin + i * kLanes)), words, begins + chunks + i);
        hn::StoreU(hn::Set(words, range.end), words, ends + chunks + i);
        hn::StoreU(hn::Set(words, slot % 3 | slot / 3 % 3 << 2 | slot / 9 << 4), words, sides + chunks + i);
      } while ((i += kLanes) < count);
      chunks += count;
    }
    const V scale = all_lanes(octant_.inverse_cell);
    const V cutoff2 = all_lanes(remainder_.cutoff2);
    const std::array<const float*, kColumns> bodies = bodies_;
    List list = all_;
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      Particles sources = load_in_cells(bodies, begins[chunk], scale, cutoff2);
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k)
        sources.column[k] = hn::Add(sources.column[k], all_lanes(shifts[k][(sides[chunk] >> 2 * k) & 3]));
      append(sources, hn::And(is_near(sources, box, cutoff2), lanes_before(begins[chunk], ends[chunk])),
             list);
    }
    all_.length = list.length;
  }

  /// Where to split the targets: at the highest differing bit of their Morton keys, so that each part is
  /// compact. It is 0 if they should stay one group.
  [[nodiscard]] std::size_t middle_of(IndexRange targets) const {
    if (targets.size() <= kGroup) return 0;
    const std::uint32_t bit = std::bit_floor(targets_[targets.begin].key ^ targets_[targets.end - 1].key);
    std::size_t middle = targets.begin;
    for (std::size_t t = targets.begin; t < targets.end; ++t)
      middle += std::size_t{(targets_[t].key & bit) == 0};
    return middle == targets.begin || middle == targets.end ? 0 : middle;
  }

  void split(IndexRange targets) {
    if (const std::size_t middle = middle_of(targets); middle != 0) {
      split({targets.begin, middle});
      return split({middle, targets.end});
    }
    const Box box = box_around(targets);
    const V cutoff2 = all_lanes(remainder_.cutoff2);
    const List all = all_;
    List near = near_;
    for (std::size_t i = targets.begin; i < targets.end; i += kLanes)
      append(load(all, i), lanes_before(i, targets.end), near);
    for (const IndexRange others : {IndexRange{0, targets.begin}, {targets.end, all.length}}) {
      for (std::size_t i = others.begin; i < others.end; i += kLanes) {
        const Particles sources = load(all, i);
        append(sources, hn::And(is_near(sources, box, cutoff2), lanes_before(i, others.end)), near);
      }
    }
    sum_on(targets, near);
  }

  /// `sources` starts with the targets themselves.
  HWY_NOINLINE void sum_on(IndexRange targets, const List& sources) {
    const Tag d;
    for (int k = 0; k < kColumns; ++k) {
      if (k != 2 || kDimensions == 3)
        hn::StoreU(all_lanes(k < 3 ? sources.columns[k][0] : 0), d, sources.columns[k] + sources.length);
    }
    const Record units(glm::vec3(remainder_.force_unit), remainder_.potential_unit);
    for (std::size_t first = 0; first < targets.size(); first += kBlock) {
      const std::size_t count = std::min(kBlock, targets.size() - first);
      alignas(64) std::array<float, 4 * (kBlock + 4) * kLanes> sums;
      remainder_.cutoff2 < square(pyramid::kPairCutoff)
          ? sum_block<true>(sources, first, count, sums.data())
          : sum_block<false>(sources, first, count, sums.data());
#pragma GCC unroll 12
      for (std::size_t k = 0; k < 12; ++k) hn::Store(hn::Zero(d), d, &sums[(4 * count + k) * kLanes]);
      sum_lanes(sums.data(), static_cast<int>(16 * divide_up<std::size_t>(count, 4)));
      for (std::size_t t = 0; t < count; ++t) {
        float* const force = &forces_[targets_[targets.begin + first + t].index].x;
        store_quad(load_quad(force) + load_quad(&units.x) * load_quad(&sums[4 * t]), force);
      }
    }
  }

  template <bool kShort>
  HWY_INLINE void sum_block(const List& sources, std::size_t first, std::size_t count, float* sums) const {
    std::size_t t = 0;
    for (; t + kInterleave <= count; t += kInterleave)
      sum_interleaved<kShort, kInterleave>(sources, first + t, sums + 4 * t * kLanes);
    for (; t < count; ++t) sum_interleaved<kShort, 1>(sources, first + t, sums + 4 * t * kLanes);
  }

  /// Skips the first kSkipped coefficients, which are zero.
  template <int kSkipped, std::size_t kTerms>
  static HWY_INLINE V polynomial(const std::array<float, kTerms>& coefficients, V x) {
    V sum = all_lanes(coefficients[kSkipped]);
#pragma GCC unroll 8
    for (std::size_t i = kSkipped + 1; i < kTerms; ++i) sum = hn::MulAdd(sum, x, all_lanes(coefficients[i]));
    return sum;
  }

  /// Adds a vector of sources to a target's four sums. `mass` overrides the sources' masses.
  template <bool kShort>
  HWY_INLINE void add_pairs(const List& sources, std::size_t j, V mass, std::size_t target, V* sum) const {
    const Tag d;
    V offset[kDimensions];
    V r2 = hn::Zero(d);
    if constexpr (kMixed)
      r2 = hn::Add(hn::Load(d, sources.columns[4] + j), all_lanes(sources.columns[4][target]));
#pragma GCC unroll 3
    for (int k = 0; k < kDimensions; ++k) {
      offset[k] = hn::Sub(hn::Load(d, sources.columns[k] + j), all_lanes(sources.columns[k][target]));
      r2 = k == 0 && !kMixed ? hn::Mul(offset[k], offset[k]) : hn::MulAdd(offset[k], offset[k], r2);
    }
    mass = hn::IfThenElseZero(hn::Lt(r2, all_lanes(remainder_.cutoff2)), mass);
    const V softened = hn::Add(r2, all_lanes(remainder_.softening2));
    const V blurred_force_factor =
        polynomial < kShort ? Remainder::kSkippedForceTerms : 0 > (remainder_.blurred_force_factor, r2);
    const V blurred_potential =
        polynomial < kShort ? Remainder::kSkippedPotentialTerms : 0 > (remainder_.blurred_potential, r2);
    V force_factor;
    V depth;
    if constexpr (kNewtonian) {
      // AVX-512's estimate has 14 bits, which exceeds the accuracy of the blurs.
      depth = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3 ? approximate_inverse_root(softened)
                                                     : inverse_root(softened);
      force_factor = hn::MulSub(hn::Mul(depth, depth), depth, blurred_force_factor);
    } else {
      const auto power = static_cast<float>(octant_.setup.law.power);
      const V logarithm = hn::Log(d, softened);
      force_factor = hn::Exp(d, hn::Mul(logarithm, all_lanes(-0.5F * (power + 1))));
      depth = power == 1 ? hn::Mul(logarithm, all_lanes(-0.5F))
                         : hn::Mul(hn::Mul(force_factor, softened), all_lanes(1 / (power - 1)));
      force_factor = hn::Sub(force_factor, blurred_force_factor);
    }
    force_factor = hn::Mul(force_factor, mass);
#pragma GCC unroll 3
    for (int k = 0; k < kDimensions; ++k) sum[k] = hn::MulAdd(force_factor, offset[k], sum[k]);
    sum[3] = hn::NegMulAdd(mass, hn::Add(depth, blurred_potential), sum[3]);
  }

  /// Sums on kTargets targets from `target` on. Writes four vectors per target, whose lanes the caller adds.
  template <bool kShort, int kTargets>
  HWY_INLINE void sum_interleaved(const List sources, std::size_t target, float* sums) const {
    const Tag d;
    V sum[4 * kTargets];
#pragma GCC unroll 16
    for (V& one : sum) one = hn::Zero(d);
    std::size_t j = 0;
    V indices = hn::Sub(hn::Iota(d, 0), all_lanes(static_cast<float>(static_cast<int>(target))));
    for (; j < target + kTargets; j += kLanes) {
      const V mass = hn::Load(d, sources.columns[3] + j);
#pragma GCC unroll 4
      for (int t = 0; t < kTargets; ++t) {
        const V others = hn::IfThenZeroElse(hn::Eq(indices, all_lanes(static_cast<float>(t))), mass);
        add_pairs<kShort>(sources, j, others, target + t, sum + 4 * t);
      }
      indices = hn::Add(indices, all_lanes(kLanes));
    }
    for (; j < sources.length; j += kLanes) {
      const V mass = hn::Load(d, sources.columns[3] + j);
#pragma GCC unroll 4
      for (int t = 0; t < kTargets; ++t) add_pairs<kShort>(sources, j, mass, target + t, sum + 4 * t);
    }
#pragma GCC unroll 16
    for (int k = 0; k < 4 * kTargets; ++k) hn::Store(sum[k], d, sums + k * kLanes);
  }
  // NOLINTEND(modernize-avoid-c-arrays)

  const PairedOctant& octant_;
  const Remainder remainder_;
  PairScratch& scratch_;
  Record* forces_;
  std::array<const float*, kColumns> bodies_{};
  const KeyedIndex* targets_ = nullptr;  // in the order of `all_`
  std::size_t max_chunks_;
  List all_;   // for the whole octant
  List near_;  // for one group
};

template <int kDimensions, bool kNewtonian>
void sum_by_softness(const PairedOctant& octant, PairScratch& scratch, Record* forces) {
  octant.bodies.softness.empty() ? ClosePairs<kDimensions, kNewtonian, false>(octant, scratch, forces).run()
                                 : ClosePairs<kDimensions, kNewtonian, true>(octant, scratch, forces).run();
}

void sum_close_pairs(const PairedOctant& octant, PairScratch& scratch, Record* forces) {
  const bool newtonian = octant.setup.law.is_newtonian();
  if (octant.setup.dimensions == 2)
    return (newtonian ? sum_by_softness<2, true> : sum_by_softness<2, false>)(octant, scratch, forces);
  (newtonian ? sum_by_softness<3, true> : sum_by_softness<3, false>)(octant, scratch, forces);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(sum_close_pairs);

void add_close_pairs(const PairedOctant& octant, PairScratch& scratch, Record* forces) {
  HWY_DYNAMIC_DISPATCH(sum_close_pairs)(octant, scratch, forces);
}

}  // namespace sombrero::cpu
#endif
