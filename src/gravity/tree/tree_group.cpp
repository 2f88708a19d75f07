// The forces on one group's particles, one particle per SIMD lane.

#include "gravity/tree/tree_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/tree/tree_group.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/quad-inl.h"
#include "gravity/tree/tree_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

/// The acceleration and the potential from one series, whose terms have been scaled for this radius.
template <int kOrder>
HWY_INLINE V4 series_at(const float* terms, float radius, const Vectors<kTaylorTerms>& powers) {
  constexpr int kCount = terms_up_to(kOrder);
  V3 gradient = all_lanes(glm::vec3(terms[1], terms[2], terms[3]));
  V potential_change = all_lanes(0);
#pragma GCC unroll 64
  for (int n = 1; n < kCount; ++n) {
    const TaylorTerm& term = kTerms[n];
    potential_change = hn::MulAdd(powers[n], all_lanes(terms[n]), potential_change);
    if (term.degree == kOrder) continue;
    gradient = {hn::MulAdd(powers[n], all_lanes(terms[term.raised[0]]), gradient.x),
                hn::MulAdd(powers[n], all_lanes(terms[term.raised[1]]), gradient.y),
                hn::MulAdd(powers[n], all_lanes(terms[term.raised[2]]), gradient.z)};
  }
  return {gradient * all_lanes(-1), hn::MulAdd(potential_change, all_lanes(radius), all_lanes(terms[0]))};
}

HWY_INLINE void add_scaled(V3& sum, const V3& x, V scale) {
  sum = {hn::MulAdd(x.x, scale, sum.x), hn::MulAdd(x.y, scale, sum.y), hn::MulAdd(x.z, scale, sum.z)};
}

/// Phi(c + y) = sum_n D^n Phi y^n / n!, and the acceleration is minus its gradient.
HWY_INLINE V4 expansion_at(const Expansion& expansion, const V3& x, V softening2) {
  const V3 offset = (x - all_lanes(expansion.centre)) * all_lanes(1 / expansion.radius);
  Vectors<kTaylorTerms> powers;  // divided by their factorials
  powers[0] = all_lanes(1);
#pragma GCC unroll 64
  for (int n = 1; n < kTaylorTerms; ++n) {
    const TaylorTerm& term = kTerms[n];
    powers[n] = powers[term.lowered] * (offset[term.axis] * all_lanes(1.0F / term.powers[term.axis]));
  }
  V4 sum = series_at<kTaylorOrder>(expansion.terms.data(), expansion.radius, powers);
  if (expansion.softening_radius == 0) return sum;
  const V4 change = series_at<kSofteningOrder>(expansion.softening_terms.data(), expansion.radius, powers);
  const V step = (softening2 - all_lanes(expansion.softening2)) / all_lanes(expansion.softening_radius);
  add_scaled(sum, change, step);
  sum.w = hn::MulAdd(change.w, step, sum.w);
  return sum;
}

/// Point sources are processed this many at a time, so their list is padded with massless points.
constexpr std::size_t kStride = 4;

HWY_INLINE bool is_coincident(const Cell& group) { return group.count > kGroupSize; }

template <class Law>
class GroupKernel {
 public:
  static void run(const TreeLaw& tree_law, const Cell& group, IndexRange members, const Expansion& expansion,
                  const SourceList& multipoles, const PointSources& points, std::span<Record> forces) {
    const Law law(tree_law);
    const Record* const bodies = &tree_law.forest->bodies[group.begin];
    const std::uint32_t* const origins = &tree_law.forest->origins[group.begin];
    const std::size_t own = is_coincident(group) ? 0 : divide_up<std::size_t>(group.count, kStride) * kStride;
    const std::size_t listed = points.records.size();
    for (std::uint32_t first = members.begin; first < members.end; first += kLanes) {
      const std::uint32_t count = std::min<std::uint32_t>(kLanes, members.end - first);
      for (std::uint32_t i = 0; i < count; ++i) __builtin_prefetch(&forces[origins[first + i]], 1);
      V4 body;
      hn::LoadInterleaved4(Tag(), &bodies[first].x, body.x, body.y, body.z, body.w);
      const bool is_spread = expansion.softening_radius > 0;
      V4 target = body;
      target.w = all_lanes(expansion.softening2);
      if (is_spread) {
        target.w = hn::Max(hn::LoadU(Tag(), &tree_law.forest->half_softenings2[group.begin + first]),
                           all_lanes(tree_law.min_r2));
      }
      V4 sum = expansion_at(expansion, target, target.w);
      add_multipoles(tree_law, law, multipoles, target, sum);
      if (!is_spread) target.w = all_lanes(0);  // the list of points has it
      if (own > 0) add_points<true, true>(law, points, {0, own}, first, target, sum);
      // Summing in batches limits rounding error when theta is small and the list holds most of the
      // particles.
      for (std::size_t p = own; p < listed; p += kBatch) {
        const IndexRange batch{p, std::min(p + kBatch, listed)};
        is_spread ? add_points<false, true>(law, points, batch, 0, target, sum)
                  : add_points<false, false>(law, points, batch, 0, target, sum);
      }
      if (is_coincident(group)) {
        const V potential = law.at(all_lanes(expansion.softening2 + group.half_softening2)).potential;
        sum.w = hn::MulAdd(all_lanes(group.centre.w) - body.w, potential, sum.w);
      }
      std::array<Record, kLanes> results;
      hn::StoreInterleaved4(sum.x, sum.y, sum.z, sum.w, Tag(), &results[0].x);
      for (std::uint32_t i = 0; i < count; ++i) forces[origins[first + i]] = results[i];
    }
  }

 private:
  static constexpr std::size_t kBatch = 1024;

  struct Pair {
    V3 offset;  // from the point to the particle
    V r2;
    V root;  // an estimate of 1 / sqrt(r2)
  };

  static HWY_INLINE Pair separation_of(const Law& law, const Record& point, V softening2, const V3& x) {
    const V3 offset = x - all_lanes(glm::vec3(point));
    const V r2 = law.softened_r2(offset, softening2);
    return {offset, r2, approximate_inverse_root(r2)};
  }

  /// A point at offset d gives a = m d s^-(P+1) and Phi = m phi(s). Adds the negative of each. For a
  /// Newtonian law the caller applies kNewtonFactor.
  static HWY_INLINE void add_pair(const Law& law, const Pair& pair, V mass, V4& sum) {
    if constexpr (Law::kNewtonian) {
      const V root2 = pair.root * pair.root;
      const V force_factor =
          (mass * pair.root) * root2 * hn::MulAdd(pair.r2, root2, all_lanes(2.5F / kNewtonFactor));
      add_scaled(sum, pair.offset, force_factor);
      sum.w = hn::MulAdd(force_factor, pair.r2, sum.w);
    } else {
      const auto at = law.at(pair.r2);
      add_scaled(sum, pair.offset, mass * at.strength * at.inverse);
      sum.w = hn::NegMulAdd(mass, at.potential, sum.w);
    }
  }

  /// With kOwn, the list starts with the group's own particles, and lane i is point `first + i`. A pair is
  /// one long chain of dependent operations, so the loop is software-pipelined two points ahead, which reads
  /// into the list's padding. With kSpread, x.w is added to the list's squared softenings.
  template <bool kOwn, bool kSpread>
  static HWY_INLINE void add_points(const Law& law, const PointSources& all, IndexRange range,
                                    std::uint32_t first, const V4& x, V4& total) {
    V4 sum = {all_lanes(glm::vec3(0)), all_lanes(0)};
    const Words own = hn::Iota(WordTag(), first);
    const Record* const points = all.records.data() + range.begin;
    const float* const softenings2 = all.softenings2.data() + range.begin;
    const auto mass = [&](std::size_t p) HWY_ATTR {
      const V same = all_lanes(points[p].w);
      return kOwn ? hn::IfThenZeroElse(hn::RebindMask(Tag(), own == hn::Set(WordTag(), p)), same) : same;
    };
    const auto pair = [&](std::size_t p) HWY_ATTR {
      return separation_of(law, points[p],
                           kSpread ? all_lanes(softenings2[p]) + x.w : all_lanes(softenings2[p]), x);
    };
    Pair a = pair(0);
    Pair b = pair(1);
    for (std::size_t p = 0; p < range.size(); p += kStride) {
      const Pair c = pair(p + 2);
      add_pair(law, a, mass(p), sum);
      const Pair d = pair(p + 3);
      add_pair(law, b, mass(p + 1), sum);
      a = pair(p + 4);
      add_pair(law, c, mass(p + 2), sum);
      b = pair(p + 5);
      add_pair(law, d, mass(p + 3), sum);
    }
    const V factor = all_lanes(Law::kNewtonian ? -kNewtonFactor : -1);
    add_scaled(total, sum, factor);
    total.w = hn::MulAdd(sum.w, factor, total.w);
  }

  /// With d the offset to a cell's centre of mass and u = d / s, to second order in the cell's size:
  ///   Phi = M phi(s) + M s^-(P+1) [tr Q - (P + 1) u.Qu] / 2,
  ///   a = M s^-P {u + (P + 1) s^-2 [((P + 3) u.Qu - tr Q) u / 2 - Qu]}.
  /// That is M (phi + 1/2 sum_ij Q_ij D_i D_j phi) and minus its gradient. The dependency chain is longer
  /// than a pair's, so the next cell's distance is computed in advance. x.w is the targets' part of the
  /// squared softening.
  static HWY_INLINE void add_multipoles(const TreeLaw& tree_law, const Law& law, const SourceList& sources,
                                        const V4& x, V4& total) {
    if (sources.empty()) return;
    const V second = all_lanes(-(law.power() + 1));  // ratios of successive radial derivatives
    const V half_third = all_lanes(-0.5F * (law.power() + 3));
    const V half = all_lanes(0.5F);
    const auto offset_of = [&](Source source) HWY_ATTR {
      const Record& centre = tree_law.cell_of(source).centre;
      const V3 offset = all_lanes(glm::vec3(centre)) - x;
      return tree_law.periodic() ? offset - all_lanes(-TreeLaw::shift_of(source)) : offset;
    };
    V4 sum = {all_lanes(glm::vec3(0)), all_lanes(0)};
    const auto field_of = [&](Source source, const V3& offset) HWY_ATTR {
      return law.at(law.softened_r2(offset, x.w + all_lanes(tree_law.cell_of(source).half_softening2)));
    };
    V3 offset = offset_of(sources.data()[0]);
    auto next = field_of(sources.data()[0], offset);
    for (std::size_t s = 0; s < sources.size(); ++s) {
      const Cell& cell = tree_law.cell_of(sources.data()[s]);
      const auto at = next;
      const V3 unit = offset * at.inverse;
      const Source following = sources.data()[std::min(s + 1, sources.size() - 1)];
      offset = offset_of(following);
      next = field_of(following, offset);
      const V3 squares = all_lanes(cell.squares);
      const V3 products = all_lanes(cell.products);
      const V3 q_u = {dot({squares.x, products.z, products.y}, unit),
                      dot({products.z, squares.y, products.x}, unit),
                      dot({products.y, products.x, squares.z}, unit)};
      const V u_q_u = dot(q_u, unit);
      const V trace = squares.x + squares.y + squares.z;
      const V mass = all_lanes(cell.centre.w);
      const V strength = mass * at.strength;
      const V quadrupole = strength * (at.inverse * at.inverse * second);
      add_scaled(sum, unit, hn::MulAdd(quadrupole, hn::MulAdd(half_third, u_q_u, half * trace), strength));
      add_scaled(sum, q_u, quadrupole);
      sum.w = hn::MulAdd(strength * at.inverse, half * hn::MulAdd(second, u_q_u, trace),
                         hn::MulAdd(mass, at.potential, sum.w));
    }
    total = {{total.x + sum.x, total.y + sum.y, total.z + sum.z}, total.w + sum.w};
  }
};

/// Copies records, shifted to the source's periodic image.
template <int kCount>
HWY_INLINE void copy_shifted(const TreeLaw& law, Source source, const Record* from, Record* to) {
  if (law.periodic()) {
    const glm::vec3 by = TreeLaw::shift_of(source);
    const Quad shift = {by.x, by.y, by.z, 0};
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i) store_quad(load_quad(&from[i].x) + shift, &to[i].x);
  } else {
    const hn::CappedTag<float, kCount % 4 == 0 ? 16 : 4> d;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < 4 * kCount; i += hn::MaxLanes(d))
      hn::StoreU(hn::LoadU(d, &from->x + i), d, &to->x + i);
  }
}

/// Lists the point sources: the group's own particles, those of near leaves, and cells that act as monopoles.
/// `common` is added to their squared softenings.
HWY_INLINE void list_points(const TreeLaw& law, const Cell& group, float common,
                            const InteractionLists& lists, PointSources& points) {
  const Record* const bodies = law.forest->bodies.data();
  const std::size_t own = is_coincident(group) ? 0 : group.count;
  const std::size_t most = own + kLeafSize * lists.near.size() + lists.points.size() + kStride;
  points.records.clear();
  Record* const records = points.records.room_for(most);
  float* const softenings2 = points.softenings2.room_for(most);
  std::copy_n(&bodies[group.begin], own, records);
  const float* const halves = law.softenings_differ() ? law.forest->half_softenings2.data() : nullptr;
  for (std::size_t i = 0; i < own && halves != nullptr; ++i)
    softenings2[i] = common + halves[group.begin + i];
  std::size_t count = own;
  for (const Source source : lists.near.items()) {
    const Cell& cell = law.cell_of(source);
    // A fixed size needs no branch.
    copy_shifted<kLeafSize>(law, source, &bodies[cell.begin], &records[count]);
    const hn::CappedTag<float, kLeafSize> d;
    for (std::size_t i = 0; i < kLeafSize && halves != nullptr; i += hn::MaxLanes(d))
      hn::StoreU(hn::LoadU(d, &halves[cell.begin + i]) + hn::Set(d, common), d, &softenings2[count + i]);
    count += cell.count;
  }
  for (const Source source : lists.points.items()) {
    const Cell& cell = law.cell_of(source);
    copy_shifted<1>(law, source, &cell.centre, &records[count]);
    softenings2[count++] = common + cell.half_softening2;
  }
  for (std::size_t i = 0; i < count && halves == nullptr; i += kLanes)
    hn::StoreU(all_lanes(common), Tag(), &softenings2[i]);
  std::fill_n(&records[count], kStride, Record(glm::vec3(bodies[group.begin]), 0));
  std::fill_n(&softenings2[count], kStride, 1.0F);
  points.records.end_at(records + divide_up(count, kStride) * kStride);
}

/// Whether any source is over half a box from any particle. Such pairs are not softened, so each must be
/// tested.
HWY_INLINE bool reaches_images(const TreeLaw& law, const Target& target, const SourceList& multipoles,
                               std::span<const Record> points) {
  if (!law.periodic()) return false;
  glm::vec3 farthest = target.extent;
  for (const Record& point : points)
    farthest = glm::max(farthest, glm::abs(glm::vec3(point) - target.centre));
  for (const Source source : multipoles.items()) {
    const glm::vec3 centre = glm::vec3(law.cell_of(source).centre) + TreeLaw::shift_of(source);
    farthest = glm::max(farthest, glm::abs(centre - target.centre));
  }
  return sombrero::largest_coordinate(farthest + target.extent) > 0.5;
}

void group_forces(const TreeLaw& law, const Cell& group, IndexRange members, const Target& target,
                  const Expansion& expansion, const InteractionLists& lists, PointSources& points,
                  std::span<Record> forces) {
  list_points(law, group, expansion.softening_radius > 0 ? 0 : expansion.softening2, lists, points);
  run_with_law<GroupKernel>(law, reaches_images(law, target, lists.multipoles, points.records.items()), group,
                            members, expansion, lists.multipoles, points, forces);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(group_forces);

void find_group_forces(const TreeLaw& law, const Cell& group, IndexRange members, const Target& target,
                       const Expansion& expansion, const InteractionLists& lists, PointSources& points,
                       std::span<Record> forces) {
  HWY_DYNAMIC_DISPATCH(group_forces)(law, group, members, target, expansion, lists, points, forces);
}

}  // namespace sombrero::cpu
#endif
