// The SIMD form of formulas::radial_table(), for accelerations only. With d the offset to the centre and r =
// |d|, a body gains g(r) d / r, where g (r + scale)^2 is interpolated linearly at equal steps of r / (r +
// scale).

#include "physics/hosts/radial_table_kernel.h"

#include <algorithm>
#include <array>

#include "compute/cpu/ordered_sum.h"
#include "numerics/host_formulas.glsl.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/hosts/radial_table_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "compute/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

/// For one vector of bodies. Adds mass times acceleration to three vectors of `totals`.
HWY_INLINE void accelerate_vector(const RadialTableKernel& table, const Record* bodies, Record* forces,
                                  V* totals) {
  const Tag d;
  V offset[3];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector's attributes
  V mass;
  hn::LoadInterleaved4(d, &bodies->x, offset[0], offset[1], offset[2], mass);
  V r2 = hn::Zero(d);
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    offset[k] = hn::Sub(all_lanes(table.centre[k]), offset[k]);
    if (table.periodic) offset[k] = hn::Sub(offset[k], hn::Round(offset[k]));
    r2 = hn::MulAdd(offset[k], offset[k], r2);
  }
  // A body at the centre, or at an infinite distance, feels no force and must not index outside the table.
  const auto feels = hn::And(hn::Gt(r2, hn::Zero(d)), hn::Lt(r2, all_lanes(HUGE_VALF)));
  const V r = hn::IfThenElse(feels, hn::Sqrt(r2), all_lanes(1));
  const V per_interval = hn::Div(all_lanes(formulas::kRadialIntervals), hn::Add(r, all_lanes(table.scale)));
  const V position = hn::Mul(r, per_interval), beyond = hn::Mul(all_lanes(table.scale), per_interval);
  const V entry = hn::Min(hn::Floor(position), all_lanes(formulas::kRadialIntervals - 1));
  const auto index = hn::ConvertTo(hn::RebindToSigned<Tag>(), entry);
  const V inner = hn::GatherIndex(d, table.inward.data(), index);
  const V outer = hn::GatherIndex(d, table.inward.data() + 1, index);
  const V inward =
      hn::Mul(hn::MulAdd(hn::Sub(outer, inner), hn::Sub(position, entry), inner), hn::Mul(beyond, beyond));
  const V per_length = hn::Div(hn::Mul(inward, all_lanes(table.share)), r);
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    offset[k] = hn::IfThenElseZero(feels, hn::Mul(offset[k], per_length));
    totals[k] = hn::MulAdd(offset[k], mass, totals[k]);
  }
  alignas(64) std::array<float, std::size_t{4} * kLanes> accelerations;
  hn::StoreInterleaved4(offset[0], offset[1], offset[2], hn::Zero(d), d, accelerations.data());
#pragma GCC unroll 4
  for (int i = 0; i < 4 * kLanes; i += kLanes)
    hn::StoreU(hn::Add(hn::LoadU(d, &forces->x + i), hn::Load(d, &accelerations[i])), d, &forces->x + i);
}

glm::vec3 accelerate_batch(const RadialTableKernel& table, std::span<const Record> bodies, Record* forces) {
  V totals[3] = {all_lanes(0), all_lanes(0), all_lanes(0)};  // NOLINT(modernize-avoid-c-arrays)
  const std::size_t whole = bodies.size() / kLanes * kLanes;
  for (std::size_t i = 0; i < whole; i += kLanes) accelerate_vector(table, &bodies[i], forces + i, totals);
  if (const std::size_t rest = bodies.size() - whole; rest > 0) {
    std::array<Record, kLanes> last_bodies{};
    std::array<Record, kLanes> last_forces{};
    std::copy_n(&bodies[whole], rest, last_bodies.begin());
    std::copy_n(forces + whole, rest, last_forces.begin());
    accelerate_vector(table, last_bodies.data(), last_forces.data(), totals);
    std::copy_n(last_forces.begin(), rest, forces + whole);
  }
  return {lane_sum(totals[0]), lane_sum(totals[1]), lane_sum(totals[2])};
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(accelerate_batch);

Vec3 RadialTableKernel::add_accelerations(std::span<const Record> bodies, std::span<Record> forces) const {
  constexpr std::size_t kBatch = 512;  // bodies summed in float32
  const auto sum_of_batch = [&](std::size_t batch) {
    const std::size_t first = batch * kBatch;
    const auto some = bodies.subspan(first, std::min(kBatch, bodies.size() - first));
    return glm::dvec4(HWY_DYNAMIC_DISPATCH(accelerate_batch)(*this, some, &forces[first]), 0);
  };
  return ordered_sum({0, divide_up(bodies.size(), kBatch)}, sum_of_batch, kTermsPerChunk / kBatch / 2);
}

}  // namespace sombrero::cpu
#endif
