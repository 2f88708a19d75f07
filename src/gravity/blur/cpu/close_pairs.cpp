// The short-range part of the force split, as in P3M (Hockney and Eastwood 1981). With d the offset in cells
// and r^2 = d.d within the cutoff, a neighbour of mass m adds
//   m d [(r^2 + e^2)^-(P+1)/2 - blurred_force_factor(r^2)].

#include "gravity/blur/cpu/close_pairs.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/blur/cpu/close_pairs.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "compute/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

using pyramid::Remainder;

template <int kDimensions, bool kNewtonian>
class ClosePairs {
  static constexpr int kSlots = integer_power(3, kDimensions);
  static constexpr float kOctantCells = pyramid::brick_cells(kDimensions) / 2.0F;
  /// Targets that share one interaction list. Fewer make the list shorter, but it is built more often.
  static constexpr std::size_t kGroup = 36;
  /// Targets that are summed in an interleaved loop, to hide the latency of each one's dependency chain.
  static constexpr int kInterleave = 3;
  static_assert(kGroup % kInterleave == 0 && kGroup % 4 == 0);

  /// Sources, with positions in units of cells: one column each for x, y, z and mass.
  struct List {
    std::array<float*, 4> columns{};
    std::size_t length = 0;
  };
  struct Box {
    glm::vec3 low{HUGE_VALF};
    glm::vec3 high{-HUGE_VALF};
  };

 public:
  ClosePairs(const PairedOctant& octant, SourceColumns& scratch, Record* forces)
      : octant_(octant), remainder_(octant.remainder), forces_(forces) {
    std::size_t capacity = 2 * kGroup + kLanes;
    for (int slot = 0; slot < kSlots; ++slot) capacity += octant.around[slot].size();
    capacity = divide_up<std::size_t>(capacity, 16) * 16;
    if (scratch.size() < 8 * capacity) resize_scratch(scratch, 16 * capacity);
    for (int k = 0; k < 4; ++k) {
      outside_.columns[k] = &scratch[k * capacity];
      near_.columns[k] = &scratch[(4 + k) * capacity];
      bodies_[k] = octant.bodies.columns[k].data();
    }
  }

  void run() {
    list_neighbours(box_around(own()));
    if (own().size() <= kGroup) return sum_on(own(), outside_);
    split(own());
  }

 private:
  [[nodiscard]] IndexRange own() const { return octant_.around[kSlots / 2]; }

  [[nodiscard]] bool any_active(std::size_t begin, std::size_t end) const {
    if (octant_.is_active.empty()) return true;
    while (begin < end && octant_.is_active[octant_.bodies.order[begin].index] == 0) ++begin;
    return begin < end;
  }

  [[nodiscard]] Box box_around(IndexRange particle_range) const {
    Box box;
    for (std::size_t i = particle_range.begin; i < particle_range.end; ++i) {
      const glm::vec3 position(bodies_[0][i], bodies_[1][i], bodies_[2][i]);
      box = {glm::min(box.low, position), glm::max(box.high, position)};
    }
    return {box.low * octant_.inverse_cell, box.high * octant_.inverse_cell};
  }

  /// Lists the particles of the neighbouring octants that are within the cutoff of the box.
  void list_neighbours(const Box& box) {
    const glm::vec3 corner = kOctantCells * glm::floor(box.low / kOctantCells);
    const std::array<glm::vec3, 3> gaps = {box.low - corner, glm::vec3(0), corner + kOctantCells - box.high};
#pragma GCC unroll 1
    for (int slot = 0; slot < kSlots; ++slot) {
      const glm::ivec3 side(slot % 3, slot / 3 % 3, kDimensions == 3 ? slot / 9 : 1);
      const glm::vec3 gap(gaps[side.x].x, gaps[side.y].y, gaps[side.z].z);
      if (slot == kSlots / 2 || glm::dot(gap, gap) >= remainder_.cutoff2) continue;
      glm::vec3 shift(0);
      if (octant_.setup.periodic) {
        const float period = octant_.inverse_cell;
        shift = period * glm::floor((corner + kOctantCells * (glm::vec3(side) - 0.5F)) / period + 0.5F);
      }
      append(bodies_, octant_.around[slot], octant_.inverse_cell, shift, box, outside_);
    }
  }

  /// Splits the targets into groups at the highest differing bit of their Morton keys, so that each is
  /// compact.
  void split(IndexRange targets) {
    if (!any_active(targets.begin, targets.end)) return;
    if (targets.size() <= kGroup) {
      const Box box = box_around(targets);
      const auto& [x, y, z, mass] = outside_.columns;
      near_.length = 0;
      append({x, y, z, mass}, {0, outside_.length}, 1, glm::vec3(0), box, near_);
      for (const IndexRange others : {IndexRange{own().begin, targets.begin}, {targets.end, own().end}})
        append(bodies_, others, octant_.inverse_cell, glm::vec3(0), box, near_);
      return sum_on(targets, near_);
    }
    const KeyedIndex* const items = octant_.bodies.order.data();
    const std::uint32_t bit = std::bit_floor(items[targets.begin].key ^ items[targets.end - 1].key);
    std::size_t middle = targets.begin;
    while (middle < targets.end && (items[middle].key & bit) == 0) ++middle;
    if (middle == targets.begin || middle == targets.end) middle = targets.begin + targets.size() / 2;
    split({targets.begin, middle});
    split({middle, targets.end});
  }

  /// `sources` holds every source except the targets themselves.
  void sum_on(IndexRange targets, List sources) {
    const Tag d;
    const std::size_t first = sources.length;
    sources.length += targets.size();
    for (int k = 0; k < 4; ++k) {
      const V scale = all_lanes(k < 3 ? octant_.inverse_cell : 1);
      for (std::size_t t = 0; t < targets.size(); t += kLanes)
        hn::StoreU(hn::Mul(hn::LoadU(d, bodies_[k] + targets.begin + t), scale), d,
                   sources.columns[k] + first + t);
      hn::StoreU(all_lanes(k < 3 ? sources.columns[k][first] : 0), d, sources.columns[k] + sources.length);
    }
    alignas(64) std::array<float, 4 * kGroup * kLanes> sums;
    for (std::size_t t = 0; t < targets.size(); ++t)
      __builtin_prefetch(&forces_[octant_.bodies.order[targets.begin + t].index], 1, 3);
    for (std::size_t t = 0; t < targets.size(); t += kInterleave) {
      if (!any_active(targets.begin + t, std::min(targets.begin + t + kInterleave, targets.end))) {
        std::fill_n(&sums[4 * t * kLanes], 4 * kInterleave * kLanes, 0.0F);
      } else if (remainder_.cutoff2 < square(pyramid::kPairCutoff)) {
        sum_interleaved<true>(sources, first + t, &sums[4 * t * kLanes]);
      } else {
        sum_interleaved<false>(sources, first + t, &sums[4 * t * kLanes]);
      }
    }
    const std::size_t padded = divide_up<std::size_t>(targets.size(), 4) * 4;
    std::fill(sums.data() + 4 * targets.size() * kLanes, sums.data() + 4 * padded * kLanes, 0.0F);
    sum_lanes(sums.data(), static_cast<int>(4 * padded));
    const Record units(glm::vec3(remainder_.force_unit), remainder_.potential_unit);
    for (std::size_t t = 0; t < targets.size(); ++t) {
      forces_[octant_.bodies.order[targets.begin + t].index] +=
          units * Record(sums[4 * t], sums[4 * t + 1], sums[4 * t + 2], sums[4 * t + 3]);
    }
  }

  /// Scales and shifts the sources, and appends those within the cutoff of the box to a list.
  HWY_INLINE void append(const std::array<const float*, 4> columns, IndexRange sources, float to_cells,
                         const glm::vec3 shift, const Box box, List& to) const {
    const Tag d;
    std::size_t length = to.length;
    const std::array<float*, 4> list = to.columns;
    const V scale = all_lanes(to_cells);
    for (std::size_t i = sources.begin; i < sources.end; i += kLanes) {
      V position[kDimensions];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
      V gap2 = hn::Zero(d);
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) {
        position[k] = hn::MulAdd(hn::LoadU(d, columns[k] + i), scale, all_lanes(shift[k]));
        const V gap = hn::Sub(position[k],
                              hn::Min(hn::Max(position[k], all_lanes(box.low[k])), all_lanes(box.high[k])));
        gap2 = hn::MulAdd(gap, gap, gap2);
      }
      const auto near = hn::And(hn::Lt(gap2, all_lanes(remainder_.cutoff2)),
                                hn::FirstN(d, std::min<std::size_t>(sources.end - i, kLanes)));
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) hn::StoreU(compress(position[k], near), d, list[k] + length);
      hn::StoreU(compress(hn::LoadU(d, columns[3] + i), near), d, list[3] + length);
      length += hn::CountTrue(d, near);
    }
    to.length = length;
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
    V offset[kDimensions];  // NOLINT(modernize-avoid-c-arrays)
    V r2 = hn::Zero(d);
#pragma GCC unroll 3
    for (int k = 0; k < kDimensions; ++k) {
      offset[k] = hn::Sub(hn::Load(d, sources.columns[k] + j), all_lanes(sources.columns[k][target]));
      r2 = k == 0 ? hn::Mul(offset[k], offset[k]) : hn::MulAdd(offset[k], offset[k], r2);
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

  /// Sums on kInterleave targets from `target` on. Writes four vectors per target, whose lanes the caller
  /// adds.
  template <bool kShort>
  HWY_INLINE void sum_interleaved(const List sources, std::size_t target, float* sums) const {
    const Tag d;
    V sum[4 * kInterleave];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 16
    for (V& one : sum) one = hn::Zero(d);
    const V lanes = hn::Iota(d, 0);
    std::size_t j = 0;
    for (; j + kLanes <= target; j += kLanes) {
      const V mass = hn::Load(d, sources.columns[3] + j);
#pragma GCC unroll 4
      for (int t = 0; t < kInterleave; ++t) add_pairs<kShort>(sources, j, mass, target + t, sum + 4 * t);
    }
    for (; j < sources.length; j += kLanes) {
      const V mass = hn::Load(d, sources.columns[3] + j);
      const V indices =
          hn::Add(lanes, all_lanes(static_cast<float>(static_cast<std::ptrdiff_t>(j - target))));
#pragma GCC unroll 4
      for (int t = 0; t < kInterleave; ++t) {
        const V others = hn::IfThenZeroElse(hn::Eq(indices, all_lanes(static_cast<float>(t))), mass);
        add_pairs<kShort>(sources, j, others, target + t, sum + 4 * t);
      }
    }
#pragma GCC unroll 16
    for (int k = 0; k < 4 * kInterleave; ++k) hn::Store(sum[k], d, sums + k * kLanes);
  }

  const PairedOctant& octant_;
  const Remainder remainder_;
  Record* forces_;
  std::array<const float*, 4> bodies_{};
  List outside_;  // for the whole octant
  List near_;     // for one group
};

void sum_close_pairs(const PairedOctant& octant, SourceColumns& scratch, Record* forces) {
  const bool newtonian = octant.setup.law.is_newtonian();
  if (octant.setup.dimensions == 2) {
    return newtonian ? ClosePairs<2, true>(octant, scratch, forces).run()
                     : ClosePairs<2, false>(octant, scratch, forces).run();
  }
  return newtonian ? ClosePairs<3, true>(octant, scratch, forces).run()
                   : ClosePairs<3, false>(octant, scratch, forces).run();
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(sum_close_pairs);

void add_close_pairs(const PairedOctant& octant, SourceColumns& scratch, Record* forces) {
  HWY_DYNAMIC_DISPATCH(sum_close_pairs)(octant, scratch, forces);
}

}  // namespace sombrero::cpu
#endif
