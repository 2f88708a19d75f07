// The opening criterion, which decides how each source cell acts on a target cell. A source is accepted by an
// estimate of its error, so light cells may be nearer than heavy ones of the same size (Dehnen 2014).
//
// With b the source's radius and R the target's, s the softened distance to the target's centre and e that to
// the nearest point of its box, the three series' leading errors in the acceleration scale as
//   the monopole alone:   M e^-P tr Q / e^2
//   with the quadrupole:  M e^-P tr Q b / e^3
//   the target's series:  M s^-P (R / s)^5.
// A series is accepted if its weighted term is under allowed_error (1 - angle / kMaxAngle), where the angle
// is b / e for the first two and (b + R) / s for the third.
//
// Where softenings differ, a source's b and tr Q allow for that (tree_softenings.h). With q the target's
// softening radius over s^2, the third term gains M s^-P q (q + angle (R / s)^2).

#include "gravity/tree/tree_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/tree/tree_opening.cpp"
#include <hwy/foreach_target.h>

#include "gravity/tree/tree_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

template <class Law>
struct MonopoleSum {
  static AccelerationEstimate run(const TreeLaw& tree_law, const Target& target, const SourceList& sources) {
    const Law law(tree_law);
    V3 total = all_lanes(glm::vec3(0));
    V strongest = all_lanes(0);
    const bool cells_overlap = tree_law.cells_overlap();
    const V overlap2 = all_lanes(square(std::min(target.radius, 1e18F)) / 2);
    for (std::size_t i = 0; i < sources.size(); i += kLanes) {
      const SourceLanes<Law::kPeriodic> lanes(tree_law, sources, i);
      const V4 source = lanes.relative_to(target.centre);
      V r2 = law.softened_r2(source, all_lanes(target.softening2));
      if (cells_overlap) {  // a point mass would then give too large an estimate
        const V4 size = lanes.quad(kSizeQuad);
        r2 = hn::Max(r2 + law.if_softened(source, size.z), overlap2 + size.y);
      }
      const auto at = law.at(r2);
      const V3 term = source * at.inverse * (source.w * at.strength);
      total = {total.x + term.x, total.y + term.y, total.z + term.z};
      strongest = hn::Max(strongest, largest_coordinate(term));
    }
    return {{lane_sum(total.x), lane_sum(total.y), lane_sum(total.z)},
            hn::GetLane(hn::MaxOfLanes(Tag(), strongest))};
  }
};

HWY_INLINE void append(Source*& end, Words sources, Mask which) {
  hn::StoreU(compress(sources, hn::RebindMask(WordTag(), which)), WordTag(), end);
  end += hn::CountTrue(Tag(), which);
}

/// Children belong to their parent's image.
HWY_INLINE void add_children(const TreeLaw& law, std::span<const Source> parents, SourceList& children) {
  constexpr int kMaxChildren = 8;
  const hn::CappedTag<Source, kMaxChildren> d;
  const int bits = law.image_bits;
  const Cell* const cells = law.forest->cells.data();
  Source* end = children.room_for(kMaxChildren * parents.size());
  for (const Source parent : parents) {
    const Cell& cell = cells[parent >> bits];
    const auto first = hn::Set(d, (Source{cell.first_child} << bits) | (parent & ((1U << bits) - 1)));
    for (std::size_t c = 0; c < kMaxChildren; c += hn::MaxLanes(d))
      hn::StoreU(first + hn::ShiftLeftSame(hn::Iota(d, c), bits), d, end + c);
    end += cell.children;
#pragma GCC unroll 8
    for (int c = 0; c < kMaxChildren; ++c) __builtin_prefetch(cells + cell.first_child + c);
  }
  children.end_at(end);
}

/// Which series are accurate enough between a target and a vector of sources.
struct Acceptance {
  Mask source;  // the source's multipole expansion, up to the quadrupole
  Mask point;   // the source's monopole alone
  Mask target;  // the target's local expansion
};

/// `size` is the cells' kSizeQuad. The weights are fitted for the least time at equal error, over spheres,
/// cusps and discs; halving or doubling one costs a few percent. `sombrero-benchmarks chart` measures time
/// against error.
template <class Law>
HWY_INLINE Acceptance test_acceptance(const Law& law, float min_r2, const Target& target, const V4& source,
                                      const V4& size) {
  constexpr float kPointWeight = 4;
  constexpr float kTargetWeight = 12;
  constexpr float kMaxAngle = 1.2F;  // above 1, since little of the mass is at the bounding radius
  const V zero = all_lanes(0);
  const V radius = size.x;
  const V softening2 = all_lanes(target.softening2) + size.z;
  const V least_softening2 =
      all_lanes(std::max(target.softening2 - target.softening_radius, min_r2)) + size.z;
  const V target_radius = all_lanes(target.radius);
  const V3 gap = {hn::Max(hn::Abs(source.x) - all_lanes(target.extent.x), zero),
                  hn::Max(hn::Abs(source.y) - all_lanes(target.extent.y), zero),
                  hn::Max(hn::Abs(source.z) - all_lanes(target.extent.z), zero)};
  const auto at_centre = law.at(law.softened_r2(source, softening2));
  const auto at_edge = law.at(dot_plus(gap, gap, law.softening2(source, least_softening2)));

  // The powers of the angles follow from this order.
  static_assert(kTaylorOrder == 5);
  const V source_angle = radius * at_edge.inverse;
  const V target_angle = target_radius * at_centre.inverse;
  const V target_angle2 = target_angle * target_angle;
  const V acceleration = source.w * at_centre.strength;
  const V point_error = source.w * at_edge.strength * (size.y * at_edge.inverse * at_edge.inverse);
  V source_error = point_error * source_angle;
  V target_error = (acceleration * all_lanes(kTargetWeight) * target_angle) * (target_angle2 * target_angle2);
  const V total_angle = hn::MulAdd(radius, at_centre.inverse, target_angle);
  if (target.softening_radius > 0) {
    // The square has the same sign for every source, so it has a larger weight.
    const V q =
        law.if_softened(source, all_lanes(target.softening_radius) * at_centre.inverse * at_centre.inverse);
    target_error = hn::MulAdd(acceleration * all_lanes(kTargetWeight) * q,
                              hn::MulAdd(target_angle2, total_angle, q * all_lanes(2)), target_error);
  }
  if constexpr (Law::kPeriodic) {
    // The force law is discontinuous half a box away, where softening ends, and no series can represent that.
    const Mask straddles = hn::Abs(largest_coordinate(source) - all_lanes(0.5F)) < radius + target_radius;
    const V jump = hn::IfThenElseZero(straddles, acceleration * hn::Min(softening2, all_lanes(1)));
    source_error = source_error + jump;
    if (target.radius > kPointRadius) target_error = hn::MulAdd(jump, all_lanes(kTargetWeight), target_error);
  }

  // Higher terms matter where a series converges slowly, so the allowed error falls to zero there.
  const V allowed = all_lanes(target.allowed_error);
  const V source_margin = hn::NegMulAdd(source_angle, all_lanes(1 / kMaxAngle), all_lanes(1));
  const V target_margin = hn::NegMulAdd(total_angle, all_lanes(1 / kMaxAngle), all_lanes(1));
  // A cell of zero radius is exact. It may hold too many coincident particles for the near list.
  return {hn::Or(radius == zero, source_error < allowed * source_margin),
          hn::Or(radius == zero, point_error * all_lanes(kPointWeight) < allowed * source_margin),
          target_error < allowed * target_margin};
}

template <class Law>
struct Classifier {
  static void run(const TreeLaw& tree_law, Target target, const SourceList& sources,
                  InteractionLists& lists) {
    constexpr float kSimilarSize = 0.9F;  // below 1, so the source is opened if the sizes are equal
    const Law law(tree_law);
    const std::size_t count = sources.size();
    SourceList& unexpanded = target.is_group ? lists.multipoles : lists.deferred;
    Source* far = lists.far.room_for(count);
    Source* parents = lists.parents.room_for(count);
    Source* kept = unexpanded.room_for(count);
    Source* points = lists.points.room_for(count);
    Source* near = lists.near.room_for(count);
    for (std::size_t i = 0; i < count; i += kLanes) {
      const SourceLanes<Law::kPeriodic> lanes(tree_law, sources, i);
      const V4 source = lanes.relative_to(target.centre);
      const V4 size = lanes.quad(kSizeQuad);
      const Acceptance accepts = test_acceptance(law, tree_law.min_r2, target, source, size);
      const Mask has_mass = source.w > all_lanes(0);
      const Mask is_leaf = hn::RebindMask(Tag(), hn::BitCast(WordTag(), size.w) == hn::Zero(WordTag()));
      const Mask accepted = hn::And(has_mass, accepts.source);
      const Mask too_big = hn::AndNot(accepts.source, has_mass);
      const Mask too_near = hn::AndNot(accepts.target, accepted);
      append(far, lanes.sources(), hn::And(accepted, accepts.target));
      if (target.is_group) {
        append(parents, lanes.sources(), hn::AndNot(is_leaf, too_big));
        append(near, lanes.sources(), hn::And(is_leaf, too_big));
        append(points, lanes.sources(), hn::And(accepts.point, too_near));
        append(kept, lanes.sources(), hn::AndNot(accepts.point, too_near));
      } else {
        // When both cells are too big, the bigger one is split.
        const Mask is_bigger = size.x > all_lanes(kSimilarSize * target.radius);
        const Mask opens = hn::And(hn::AndNot(is_leaf, too_big), hn::Or(accepts.target, is_bigger));
        append(parents, lanes.sources(), opens);
        append(kept, lanes.sources(), hn::Or(too_near, hn::AndNot(opens, too_big)));
      }
    }
    lists.far.end_at(far);
    lists.parents.end_at(parents);
    unexpanded.end_at(kept);
    lists.points.end_at(points);
    lists.near.end_at(near);
    add_children(tree_law, lists.parents.items(), lists.opened);
  }
};

AccelerationEstimate sum_monopoles(const TreeLaw& law, const Target& target, const SourceList& sources) {
  return run_with_law<MonopoleSum>(law, law.periodic(), target, sources);
}

void classify(const TreeLaw& law, const Target& target, const SourceList& sources, InteractionLists& lists) {
  run_with_law<Classifier>(law, law.periodic(), target, sources, lists);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(sum_monopoles);
HWY_EXPORT(classify);

AccelerationEstimate estimate_acceleration(const TreeLaw& law, const Target& target, SourceList& sources) {
  sources.pad(0);
  return HWY_DYNAMIC_DISPATCH(sum_monopoles)(law, target, sources);
}

void classify_sources(const TreeLaw& law, const Target& target, SourceList& sources,
                      InteractionLists& lists) {
  sources.pad(0);
  HWY_DYNAMIC_DISPATCH(classify)(law, target, sources, lists);
}

}  // namespace sombrero::cpu
#endif
