// The acceleration and its time derivative, the jerk (Makino and Aarseth 1992). With d and u the offset and
// the relative velocity, and s^2 = d.d + softening^2:
//   a = sum_j m_j d / s^3,   da/dt = sum_j m_j (u - 3 d u.d / s^2) / s^3.
// The near part multiplies each term by the share K(s), and adds m_j K'(s) d u.d / s^4 to the jerk.

#include "gravity/direct/jerk_kernel.h"

#include <bit>

#include "gravity/direct/changeover.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/direct/jerk_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FineTag = hn::CappedTag<double, 8>;
using Fine = hn::Vec<FineTag>;

template <bool kExact>
void predict_with(MovingBodies::Table& table, IndexRange range, double time, double unit) {
  const FineTag d;
  const double* const times = table[MovingBodies::kTime];
  for (int axis = 0; axis < 3; ++axis) {
    const std::array from = {table[axis], table[3 + axis], table[6 + axis], table[9 + axis]};
    double* const positions = table[MovingBodies::kCurrent + axis];
    double* const velocities = table[MovingBodies::kCurrent + 3 + axis];
    for (std::size_t j = range.begin; j < range.end; j += hn::Lanes(d)) {
      const Fine h = (hn::Set(d, time) - hn::LoadU(d, times + j)) * hn::Set(d, unit);
      const Fine half = h * hn::Set(d, 0.5);
      const Fine v = hn::LoadU(d, from[1] + j);
      const Fine a = hn::LoadU(d, from[2] + j);
      const Fine jerk = hn::LoadU(d, from[3] + j);
      const Fine mean_velocity = hn::MulAdd(half, hn::MulAdd(h * hn::Set(d, 1.0 / 3), jerk, a), v);
      const Fine start = hn::LoadU(d, from[0] + j);
      if constexpr (kExact) {
        const Fine shift =
            hn::MulAdd(h, mean_velocity, hn::LoadU(d, &table[MovingBodies::kResidue + axis][j]));
        hn::StoreU(start + shift, d, positions + j);
        hn::StoreU(shift - ((start + shift) - start), d, &table[MovingBodies::kCurrentResidue + axis][j]);
      } else {
        hn::StoreU(hn::MulAdd(h, mean_velocity, start), d, positions + j);
      }
      hn::StoreU(hn::MulAdd(h, hn::MulAdd(half, jerk, a), v), d, velocities + j);
    }
  }
}

/// As changeover::share_and_slope().
HWY_INLINE std::array<Fine, 2> share_and_slope(Fine distance_over_reach) {
  const FineTag d;
  const Fine one = hn::Set(d, 1);
  const Fine unbounded =
      (distance_over_reach - hn::Set(d, changeover::kInner)) * hn::Set(d, changeover::kSteepness);
  const Fine x = hn::Min(hn::Max(unbounded, hn::Zero(d)), one), bump = x * (one - x);
  Fine sum = hn::Set(d, changeover::kTerms[3]);
  for (int k = 2; k >= 0; --k) sum = hn::MulAdd(sum, x, hn::Set(d, changeover::kTerms[k]));
  return {hn::NegMulAdd(x * x * (x * x), sum, one), hn::Set(d, changeover::kSlope) * bump * (bump * bump)};
}

// Each batch of bodies goes through four short loops, since one long loop would be limited by its dependency
// chain. 1 / s comes from a float32 estimate y as y (1 + e / 2 + 3 e^2 / 8), with e = 1 - s^2 y^2.
template <bool kExact, bool kNearPart>
MovingBodies::AccelerationAndJerk force_with(const MovingBodies::Table& table, std::size_t i,
                                             IndexRange range, double own_inverse_reach) {
  constexpr std::size_t kBatch = 128;
  const FineTag d;
  std::array<const double*, 9> present{};
  for (int k = 0; k < 9; ++k) present[k] = table[MovingBodies::kCurrent + k];
  const double* const masses = table[MovingBodies::kMass];
  const double* const softenings = table[MovingBodies::kHalfSoftening2];
  const std::size_t count = divide_up(range.end, MovingBodies::kWidth) * MovingBodies::kWidth;
  const auto difference = [&](int k, std::size_t j)
                              HWY_ATTR { return hn::LoadU(d, present[k] + j) - hn::Set(d, present[k][i]); };
  const auto offset = [&](int k, std::size_t j) HWY_ATTR {
    return kExact ? difference(k, j) + difference(6 + k, j) : difference(k, j);
  };
  Fine ax = hn::Zero(d), ay = ax, az = ax, jx = ax, jy = ax, jz = ax, minus_potential = ax;
  alignas(64) std::array<double, kBatch> squares, radial_rates, force_factors;
  alignas(64) std::array<float, kBatch> estimates;
  const hn::Rebind<float, FineTag> single;
  const Fine own_softening = hn::Set(d, softenings[i]);
  for (std::size_t first = range.begin; first < count; first += kBatch) {
    const std::size_t length = std::min(kBatch, count - first);
    for (std::size_t k = 0, j = first; k < length; k += hn::Lanes(d), j += hn::Lanes(d)) {
      const Fine x = offset(0, j), y = offset(1, j), z = offset(2, j);
      const Fine s2 =
          hn::MulAdd(x, x, hn::MulAdd(y, y, hn::MulAdd(z, z, hn::LoadU(d, softenings + j) + own_softening)));
      hn::Store(s2, d, &squares[k]);
      hn::Store(hn::DemoteTo(single, s2), single, &estimates[k]);
      hn::Store(hn::MulAdd(x, difference(3, j), hn::MulAdd(y, difference(4, j), z * difference(5, j))), d,
                &radial_rates[k]);
    }
    const hn::CappedTag<float, 8> wide;
    for (std::size_t k = 0; k < length; k += hn::Lanes(wide)) {
      // Coincident unsoftened bodies exert no force on each other, as in the other kernels.
      const auto s2 = hn::Load(wide, &estimates[k]);
      hn::Store(hn::IfThenZeroElse(s2 == hn::Zero(wide), hn::Set(wide, 1) / hn::Sqrt(s2)), wide,
                &estimates[k]);
    }
    for (std::size_t k = 0; k < length; k += hn::Lanes(d)) {
      const Fine y = hn::PromoteTo(d, hn::Load(single, &estimates[k]));
      const Fine e = hn::NegMulAdd(y * y, hn::Load(d, &squares[k]), hn::Set(d, 1));
      const Fine inverse = hn::MulAdd(y * e, hn::MulAdd(e, hn::Set(d, 0.375), hn::Set(d, 0.5)), y);
      const Fine pair_depth = hn::LoadU(d, masses + first + k) * inverse;
      minus_potential = minus_potential + pair_depth;
      const Fine inverse2 = inverse * inverse, whole = pair_depth * inverse2;
      Fine force_factor = whole, falloff = hn::Set(d, 3) * inverse2;
      if constexpr (kNearPart) {
        const Fine inverse_reach = hn::Min(hn::LoadU(d, table[MovingBodies::kInverseReach] + first + k),
                                           hn::Set(d, own_inverse_reach));
        const auto [share, slope] = share_and_slope(hn::Load(d, &squares[k]) * inverse * inverse_reach);
        force_factor = whole * share;
        falloff = hn::NegMulAdd(slope, inverse_reach * inverse, falloff * share);
      }
      hn::Store(force_factor, d, &force_factors[k]);
      hn::Store(hn::Load(d, &radial_rates[k]) * whole * falloff, d, &radial_rates[k]);
    }
    for (std::size_t k = 0, j = first; k < length; k += hn::Lanes(d), j += hn::Lanes(d)) {
      const Fine force_factor = hn::Load(d, &force_factors[k]);
      const Fine radial_rate = hn::Load(d, &radial_rates[k]);
      const Fine x = offset(0, j), y = offset(1, j), z = offset(2, j);
      ax = hn::MulAdd(force_factor, x, ax);
      ay = hn::MulAdd(force_factor, y, ay);
      az = hn::MulAdd(force_factor, z, az);
      jx = jx + hn::NegMulAdd(radial_rate, x, force_factor * difference(3, j));
      jy = jy + hn::NegMulAdd(radial_rate, y, force_factor * difference(4, j));
      jz = jz + hn::NegMulAdd(radial_rate, z, force_factor * difference(5, j));
    }
  }
  const auto total = [&](Fine lanes) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(d, lanes)); };
  const double self_depth = softenings[i] > 0 ? masses[i] / std::sqrt(2 * softenings[i]) : 0;
  return {{total(ax), total(ay), total(az)},
          {total(jx), total(jy), total(jz)},
          self_depth - total(minus_potential)};
}

void predict_all(MovingBodies::Table& table, IndexRange range, double time, double unit) {
  table.rows <= MovingBodies::kMaxWithResidues ? predict_with<true>(table, range, time, unit)
                                               : predict_with<false>(table, range, time, unit);
}

MovingBodies::AccelerationAndJerk force_on_one(const MovingBodies::Table& table, std::size_t i,
                                               IndexRange range, double inverse_reach) {
  if (inverse_reach > 0) return force_with<false, true>(table, i, range, inverse_reach);
  return table.rows <= MovingBodies::kMaxWithResidues ? force_with<true, false>(table, i, range, 0)
                                                      : force_with<false, false>(table, i, range, 0);
}

/// The squared distances from a vector to those in three columns, for the bodies from j on.
HWY_INLINE Fine squared_distances(const MovingBodies::Table& table, int column, std::size_t j,
                                  const Vec3& from) {
  const FineTag d;
  const Fine x = hn::LoadU(d, table[column] + j) - hn::Set(d, from.x),
             y = hn::LoadU(d, table[column + 1] + j) - hn::Set(d, from.y),
             z = hn::LoadU(d, table[column + 2] + j) - hn::Set(d, from.z);
  return hn::MulAdd(x, x, hn::MulAdd(y, y, z * z));
}

double find_nearest_distance(const MovingBodies::Table& table, Vec3 point, IndexRange range, double beyond) {
  const FineTag d;
  const Fine none = hn::Set(d, HUGE_VAL), least = hn::Set(d, square(beyond));
  Fine nearest = none;
  for (std::size_t j = range.begin; j < range.end; j += hn::Lanes(d)) {
    const Fine r2 = squared_distances(table, MovingBodies::kCurrent, j, point);
    nearest = hn::Min(nearest, hn::IfThenElse(r2 > least, r2, none));
  }
  return std::sqrt(hn::GetLane(hn::MinOfLanes(d, nearest)));
}

void select_bodies(const MovingBodies::Table& table, MovingBodies::Query query, IndexRange range,
                   std::vector<std::uint32_t>& found) {
  const FineTag d;
  for (std::size_t j = range.begin; j < range.end && found.size() <= query.most; j += hn::Lanes(d)) {
    const Fine r2 = squared_distances(table, MovingBodies::kCurrent, j, query.position);
    auto is_selected = r2 < hn::Set(d, square(query.radius));
    if (query.horizon > 0) {
      const Fine u2 = squared_distances(table, MovingBodies::kCurrent + 3, j, query.velocity);
      is_selected = hn::Or(is_selected, r2 < u2 * hn::Set(d, square(query.horizon)));
    }
    if (query.volume > 0) {
      const Fine cube =
          (hn::LoadU(d, table[MovingBodies::kMass] + j) + hn::Set(d, query.mass)) * hn::Set(d, query.volume);
      is_selected = hn::Or(is_selected, r2 * r2 * r2 < cube * cube);
    }
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(d, is_selected, bits.data());
    for (unsigned left = bits[0]; left != 0; left &= left - 1) found.push_back(j + std::countr_zero(left));
  }
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(predict_all);
HWY_EXPORT(force_on_one);
HWY_EXPORT(find_nearest_distance);
HWY_EXPORT(select_bodies);

namespace {
/// The square of this distance overflows a float, so a body there exerts no force.
constexpr double kClearedCoordinate = 1e40;
}  // namespace

void MovingBodies::reset(std::size_t count) {
  table_.rows = divide_up(count, kWidth) * kWidth;
  table_.stride =
      table_.rows | kWidth;  // an odd number of cache lines, so that the columns use all cache sets
  table_.blocks.assign(kColumns * table_.stride / kWidth, {});
  for (const int column : {kMotion, kCurrent}) std::fill_n(table_[column], table_.rows, kClearedCoordinate);
}

void MovingBodies::clear(std::size_t i) {
  set_source(i, 0, 0);
  set_motion(i, 0, {{kClearedCoordinate, 0, 0}});
}

void MovingBodies::set_source(std::size_t i, double mass, double softening, double inverse_reach) {
  table_[kMass][i] = mass;
  table_[kHalfSoftening2][i] = square(softening) / 2;
  table_[kInverseReach][i] = inverse_reach;
}

void MovingBodies::set_motion(std::size_t i, double time, const Motion& motion) {
  set_vector(kMotion, i, motion.position);
  set_vector(kMotion + 3, i, motion.velocity);
  set_vector(kMotion + 6, i, motion.acceleration);
  set_vector(kMotion + 9, i, motion.jerk);
  set_vector(kResidue, i, motion.residue);
  table_[kTime][i] = time;
  put(i, motion.position, motion.velocity, motion.residue);
}

void MovingBodies::displace(std::size_t i, const Vec3& position_change, const Vec3& velocity_change,
                            double elapsed) {
  for (const auto& [column, change] :
       {std::pair<int, Vec3>(kMotion, position_change - elapsed * velocity_change),
        {kMotion + 3, velocity_change},
        {kCurrent, position_change},
        {kCurrent + 3, velocity_change}})
    set_vector(column, i, vector_at(column, i) + change);
}

void MovingBodies::put(std::size_t i, const Vec3& position, const Vec3& velocity, const Vec3& residue) {
  set_vector(kCurrentResidue, i, residue);
  set_vector(kCurrent, i, position);
  set_vector(kCurrent + 3, i, velocity);
}

void MovingBodies::predict(IndexRange range, double time, double unit) {
  HWY_DYNAMIC_DISPATCH(predict_all)(table_, range, time, unit);
}

MovingBodies::AccelerationAndJerk MovingBodies::gravity_on(std::size_t i, IndexRange range,
                                                           double inverse_reach) const {
  return HWY_DYNAMIC_DISPATCH(force_on_one)(table_, i, range, inverse_reach);
}

double MovingBodies::nearest_distance(const Vec3& point, IndexRange range, double beyond) const {
  const double distance = HWY_DYNAMIC_DISPATCH(find_nearest_distance)(table_, point, range, beyond);
  return distance < kClearedCoordinate / 2 ? distance : HUGE_VAL;
}

void MovingBodies::select(const Query& query, IndexRange range, std::vector<std::uint32_t>& found) const {
  HWY_DYNAMIC_DISPATCH(select_bodies)(table_, query, range, found);
}

}  // namespace sombrero::cpu
#endif
