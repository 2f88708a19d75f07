// The acceleration and its time derivative, the jerk (Makino and Aarseth 1992). With d and u the offset and
// the relative velocity, and s^2 = d.d + softening^2:
//   a = sum_j m_j d / s^3,   da/dt = sum_j m_j (u - 3 d u.d / s^2) / s^3.

#include "gravity/direct/jerk_kernel.h"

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
void predict_with(MovingBodies::Table& table, double time, double unit) {
  const FineTag d;
  const double* const times = table[MovingBodies::kTime].data();
  const std::size_t count = table[0].size();
  for (int axis = 0; axis < 3; ++axis) {
    const std::array from = {table[axis].data(), table[3 + axis].data(), table[6 + axis].data(),
                             table[9 + axis].data()};
    double* const positions = table[MovingBodies::kCurrent + axis].data();
    double* const velocities = table[MovingBodies::kCurrent + 3 + axis].data();
    for (std::size_t j = 0; j < count; j += hn::Lanes(d)) {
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

// Each batch of bodies goes through four short loops, since one long loop would be limited by its dependency
// chain. 1 / s comes from a float32 estimate y as y (1 + e / 2 + 3 e^2 / 8), with e = 1 - s^2 y^2.
template <bool kExact>
MovingBodies::AccelerationAndJerk force_with(const MovingBodies::Table& table, std::size_t i) {
  constexpr std::size_t kBatch = 128;
  const FineTag d;
  std::array<const double*, 9> present{};
  for (int k = 0; k < 9; ++k) present[k] = table[MovingBodies::kCurrent + k].data();
  const double* const masses = table[MovingBodies::kMass].data();
  const double* const softenings = table[MovingBodies::kHalfSoftening2].data();
  const std::size_t count = table[0].size();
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
  for (std::size_t first = 0; first < count; first += kBatch) {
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
      hn::Store(pair_depth * (inverse * inverse), d, &force_factors[k]);
      hn::Store(hn::Load(d, &radial_rates[k]) * hn::Set(d, 3) * (inverse * inverse), d, &radial_rates[k]);
    }
    for (std::size_t k = 0, j = first; k < length; k += hn::Lanes(d), j += hn::Lanes(d)) {
      const Fine force_factor = hn::Load(d, &force_factors[k]);
      const Fine radial_rate = hn::Load(d, &radial_rates[k]);
      const Fine x = offset(0, j), y = offset(1, j), z = offset(2, j);
      ax = hn::MulAdd(force_factor, x, ax);
      ay = hn::MulAdd(force_factor, y, ay);
      az = hn::MulAdd(force_factor, z, az);
      jx = hn::MulAdd(force_factor, hn::NegMulAdd(radial_rate, x, difference(3, j)), jx);
      jy = hn::MulAdd(force_factor, hn::NegMulAdd(radial_rate, y, difference(4, j)), jy);
      jz = hn::MulAdd(force_factor, hn::NegMulAdd(radial_rate, z, difference(5, j)), jz);
    }
  }
  const auto total = [&](Fine lanes) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(d, lanes)); };
  const double self_depth = softenings[i] > 0 ? masses[i] / std::sqrt(2 * softenings[i]) : 0;
  return {{total(ax), total(ay), total(az)},
          {total(jx), total(jy), total(jz)},
          self_depth - total(minus_potential)};
}

void predict_all(MovingBodies::Table& table, double time, double unit) {
  table[0].size() <= MovingBodies::kMaxWithResidues ? predict_with<true>(table, time, unit)
                                                    : predict_with<false>(table, time, unit);
}

MovingBodies::AccelerationAndJerk force_on_one(const MovingBodies::Table& table, std::size_t i) {
  return table[0].size() <= MovingBodies::kMaxWithResidues ? force_with<true>(table, i)
                                                           : force_with<false>(table, i);
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(predict_all);
HWY_EXPORT(force_on_one);

MovingBodies::MovingBodies(std::size_t count) {
  for (Column& column : table_) column.resize(divide_up<std::size_t>(count, 8) * 8);
}

void MovingBodies::set_source(std::size_t i, double mass, double softening) {
  table_[kMass][i] = mass;
  table_[kHalfSoftening2][i] = square(softening) / 2;
}

void MovingBodies::set_vector(int first, std::size_t i, const Vec3& value) {
  for (int axis = 0; axis < 3; ++axis) table_[first + axis][i] = value[axis];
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

MovingBodies::Motion MovingBodies::motion(std::size_t i) const {
  return {vector_at(kMotion, i), vector_at(kMotion + 3, i), vector_at(kMotion + 6, i),
          vector_at(kMotion + 9, i), vector_at(kResidue, i)};
}

void MovingBodies::put(std::size_t i, const Vec3& position, const Vec3& velocity, const Vec3& residue) {
  set_vector(kCurrentResidue, i, residue);
  set_vector(kCurrent, i, position);
  set_vector(kCurrent + 3, i, velocity);
}

void MovingBodies::predict(double time, double unit) {
  HWY_DYNAMIC_DISPATCH(predict_all)(table_, time, unit);
}

MovingBodies::AccelerationAndJerk MovingBodies::gravity_on(std::size_t i) const {
  return HWY_DYNAMIC_DISPATCH(force_on_one)(table_, i);
}

}  // namespace sombrero::cpu
#endif
