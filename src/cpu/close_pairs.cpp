// The short-range half of the split, as in P3M (Hockney and Eastwood 1981). With d the offset in cells and
// r^2 = d.d below kPairReach^2, a neighbour of mass m adds m d [(r^2 + e^2)^-(P+1)/2 - blurred_pull(r^2)].

#include "sombrero/cpu/close_pairs.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sombrero/cpu/close_pairs.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "sombrero/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

template <int kDimensions, bool kNewtonian>
class ClosePairs {
  static constexpr int kSlots = integer_power(3, kDimensions);
  static constexpr float kReach2 = square(pyramid::kPairReach);
  static constexpr float kOctantCells = pyramid::brick_cells(kDimensions) / 2.0F;
  /// Targets that share one list of sources. Fewer make the list shorter, but it is built more often.
  static constexpr std::size_t kGroup = 16;

 public:
  ClosePairs(const PairedOctant& octant, SourceColumns& scratch, Record* forces)
      : octant_(octant), remainder_(octant.level.remainder), forces_(forces) {
    std::size_t most = 2 * kGroup + kLanes;
    for (int slot = 0; slot < kSlots; ++slot) most += octant.around[slot].size();
    for (int k = 0; k < 4; ++k) {
      if (scratch[k].size() < most) scratch[k].resize(2 * most);
      list_[k] = scratch[k].data();
      columns_[k] = octant.bodies.columns[k].data();
    }
    corner_ = kOctantCells * glm::floor(in_cells(own().begin) / kOctantCells);
  }

  void run() { split(own()); }

 private:
  [[nodiscard]] IndexRange own() const { return octant_.around[kSlots / 2]; }
  [[nodiscard]] glm::vec3 in_cells(std::size_t place) const {
    return octant_.bodies.position(place) * octant_.level.inverse_cell;
  }

  /// Cuts where the Morton curve jumps farthest, so that each group is compact.
  void split(IndexRange targets) {
    if (targets.size() <= kGroup) return solve(targets);
    const KeyedIndex* const items = octant_.bodies.order.data();
    const std::uint32_t bit = std::bit_floor(items[targets.begin].key ^ items[targets.end - 1].key);
    std::size_t middle = targets.begin;
    while (middle < targets.end && (items[middle].key & bit) == 0) ++middle;
    if (middle == targets.begin || middle == targets.end) middle = targets.begin + targets.size() / 2;
    split({targets.begin, middle});
    split({middle, targets.end});
  }

  /// Lists the targets, and then all others within reach of the box around them.
  void solve(IndexRange targets) {
    glm::vec3 low(HUGE_VALF);
    glm::vec3 high(-HUGE_VALF);
    for (length_ = 0; length_ < targets.size(); ++length_) {
      const glm::vec3 position = in_cells(targets.begin + length_);
      low = glm::min(low, position);
      high = glm::max(high, position);
      for (int k = 0; k < kDimensions; ++k) list_[k][length_] = position[k];
      list_[3][length_] = columns_[3][targets.begin + length_];
      __builtin_prefetch(&forces_[octant_.bodies.order[targets.begin + length_].index], 1, 2);
    }
    append({own().begin, targets.begin}, glm::vec3(0), low, high);
    append({targets.end, own().end}, glm::vec3(0), low, high);
    const std::array<glm::vec3, 3> gaps = {low - corner_, glm::vec3(0), corner_ + kOctantCells - high};
#pragma GCC unroll 1
    for (int slot = 0; slot < kSlots; ++slot) {
      const glm::ivec3 side(slot % 3, slot / 3 % 3, kDimensions == 3 ? slot / 9 : 1);
      const glm::vec3 gap(gaps[side.x].x, gaps[side.y].y, gaps[side.z].z);
      const IndexRange sources = octant_.around[slot];
      if (slot == kSlots / 2 || sources.size() == 0 || glm::dot(gap, gap) >= kReach2) continue;
      glm::vec3 shift(0);
      if (octant_.setup.periodic) {
        const float box = octant_.level.inverse_cell;
        shift = box * glm::floor((corner_ + kOctantCells * (glm::vec3(side) - 0.5F)) / box + 0.5F);
      }
      append(sources, shift, low, high);
    }
    for (int k = 0; k < 4; ++k)
      hn::StoreU(all_lanes(k < kDimensions ? low[k] : 0), Tag(), list_[k] + length_);

    alignas(64) std::array<float, 4 * kGroup * kLanes> sums;
    for (std::size_t t = 0; t < targets.size(); ++t) {
      const float mass = std::exchange(list_[3][t], 0);
      sum_on(t, &sums[4 * t * kLanes]);
      list_[3][t] = mass;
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

  HWY_INLINE void append(IndexRange sources, const glm::vec3& shift, const glm::vec3& low,
                         const glm::vec3& high) {
    const Tag d;
    std::size_t length = length_;
    const std::array<float*, 4> list = list_;
    const std::array<const float*, 4> columns = columns_;
    const V scale = all_lanes(octant_.level.inverse_cell);
    for (std::size_t i = sources.begin; i < sources.end; i += kLanes) {
      V position[kDimensions];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
      V gap2 = hn::Zero(d);
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) {
        position[k] = hn::MulAdd(hn::LoadU(d, columns[k] + i), scale, all_lanes(shift[k]));
        const V gap =
            hn::Sub(position[k], hn::Min(hn::Max(position[k], all_lanes(low[k])), all_lanes(high[k])));
        gap2 = hn::MulAdd(gap, gap, gap2);
      }
      const auto near = hn::And(hn::Lt(gap2, all_lanes(kReach2)),
                                hn::FirstN(d, std::min<std::size_t>(sources.end - i, kLanes)));
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) hn::StoreU(hn::Compress(position[k], near), d, list[k] + length);
      hn::StoreU(hn::Compress(hn::LoadU(d, columns[3] + i), near), d, list[3] + length);
      length += hn::CountTrue(d, near);
    }
    length_ = length;
  }

  template <std::size_t kTerms>
  static HWY_INLINE V polynomial(const std::array<float, kTerms>& coefficients, V x) {
    V sum = all_lanes(coefficients[0]);
#pragma GCC unroll 8
    for (std::size_t i = 1; i < kTerms; ++i) sum = hn::MulAdd(sum, x, all_lanes(coefficients[i]));
    return sum;
  }

  /// Leaves four vectors, whose lanes are still to be added.
  HWY_INLINE void sum_on(std::size_t target, float* sums) const {
    const Tag d;
    const auto power = static_cast<float>(octant_.setup.law.power);
    V sum[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};  // NOLINT(modernize-avoid-c-arrays)
    for (std::size_t j = 0; j < length_; j += kLanes) {
      V offset[kDimensions];  // NOLINT(modernize-avoid-c-arrays)
      V r2 = hn::Zero(d);
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) {
        offset[k] = hn::Sub(hn::Load(d, list_[k] + j), all_lanes(list_[k][target]));
        r2 = k == 0 ? hn::Mul(offset[k], offset[k]) : hn::MulAdd(offset[k], offset[k], r2);
      }
      const V mass = hn::IfThenElseZero(hn::Lt(r2, all_lanes(kReach2)), hn::Load(d, list_[3] + j));
      const V softened = hn::Add(r2, all_lanes(remainder_.softening2));
      V pull;
      V depth;
      if constexpr (kNewtonian) {
        // AVX-512's estimate has 14 bits, which is more than the blurs have.
        depth =
            HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3 ? rough_inverse_root(softened) : inverse_root(softened);
        pull = hn::MulSub(hn::Mul(depth, depth), depth, polynomial(remainder_.blurred_pull, r2));
      } else {
        const V logarithm = hn::Log(d, softened);
        pull = hn::Exp(d, hn::Mul(logarithm, all_lanes(-0.5F * (power + 1))));
        depth = power == 1 ? hn::Mul(logarithm, all_lanes(-0.5F))
                           : hn::Mul(hn::Mul(pull, softened), all_lanes(1 / (power - 1)));
        pull = hn::Sub(pull, polynomial(remainder_.blurred_pull, r2));
      }
      pull = hn::Mul(pull, mass);
#pragma GCC unroll 3
      for (int k = 0; k < kDimensions; ++k) sum[k] = hn::MulAdd(pull, offset[k], sum[k]);
      sum[3] = hn::NegMulAdd(mass, hn::Add(depth, polynomial(remainder_.blurred_potential, r2)), sum[3]);
    }
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) hn::Store(sum[k], d, sums + k * kLanes);
  }

  const PairedOctant& octant_;
  const pyramid::Remainder remainder_;
  Record* forces_;
  std::array<const float*, 4> columns_{};
  glm::vec3 corner_{0};  // of the octant, in cells
  std::array<float*, 4> list_{};
  std::size_t length_ = 0;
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
