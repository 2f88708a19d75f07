// The sum of direct_kernel.cpp, without the reaction on the sources, with each pair's own softening:
//   a_i = sum_j m_j d s^-(P+1),   s^2 = d.d + (e_i^2 + e_j^2) / 2.

#include "gravity/direct/active_kernel.h"

#include "gravity/softenings.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/direct/active_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "compute/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

/// Bodies as a structure of arrays, few enough to stay in the L1 cache and to be summed in float32.
class SourceBatch {
 public:
  static constexpr std::size_t kCapacity = 512;

  SourceBatch(const ForceSetup& setup, std::span<const Record> bodies, IndexRange range)
      : range_(range), power_(static_cast<float>(setup.law.power)) {
    const Tag d;
    std::size_t j = 0;
    for (; j + kLanes <= range.size(); j += kLanes) {
      V x, y, z, mass;
      hn::LoadInterleaved4(d, &bodies[range.begin + j].x, x, y, z, mass);
      hn::Store(x, d, &columns_[0][j]);
      hn::Store(y, d, &columns_[1][j]);
      hn::Store(z, d, &columns_[2][j]);
      hn::Store(mass, d, &columns_[3][j]);
    }
    for (; j < range.size() || j % kLanes != 0; ++j) {
      const Record body = j < range.size() ? bodies[range.begin + j] : Record(glm::vec3(bodies[0]), 0);
      for (int k = 0; k < 4; ++k) columns_[k][j] = body[k];
    }
    std::fill_n(columns_[4].begin(), j, 0.0F);
    if (setup.softenings)
      std::copy_n(&setup.softenings->half_softening2[range.begin], range.size(), columns_[4].begin());
  }

  /// `softening2` is the target's contribution to each pair's squared softening.
  template <bool kNewtonian>
  HWY_INLINE glm::dvec4 force_on(const Record& target, std::size_t row, float softening2) {
    const Tag d;
    const bool is_in_batch = row - range_.begin < range_.size();
    if (is_in_batch) columns_[3][row - range_.begin] = 0;
    V ax = hn::Zero(d), ay = ax, az = ax, potential = ax;
    for (std::size_t j = 0; j < range_.size(); j += kLanes) {
      const V x = hn::Load(d, &columns_[0][j]) - all_lanes(target.x);
      const V y = hn::Load(d, &columns_[1][j]) - all_lanes(target.y);
      const V z = hn::Load(d, &columns_[2][j]) - all_lanes(target.z);
      const V mass = hn::Load(d, &columns_[3][j]);
      const V r2 = hn::MulAdd(
          z, z, hn::MulAdd(y, y, hn::MulAdd(x, x, hn::Load(d, &columns_[4][j]) + all_lanes(softening2))));
      V force_factor;
      if constexpr (kNewtonian) {
        const V root = approximate_inverse_root(r2);
        const V root2 = root * root;
        force_factor = (mass * root) * root2 * hn::MulAdd(r2, root2, all_lanes(2.5F / kNewtonFactor));
        potential = hn::NegMulAdd(force_factor, r2, potential);
      } else {
        const V logarithm = hn::Log(d, r2);
        force_factor = mass * hn::Exp(d, logarithm * all_lanes(-0.5F * (power_ + 1)));
        potential = power_ == 1 ? hn::MulAdd(mass * all_lanes(0.5F), logarithm, potential)
                                : hn::MulAdd(force_factor * all_lanes(1 / (1 - power_)), r2, potential);
      }
      ax = hn::MulAdd(force_factor, x, ax);
      ay = hn::MulAdd(force_factor, y, ay);
      az = hn::MulAdd(force_factor, z, az);
    }
    if (is_in_batch) columns_[3][row - range_.begin] = target.w;
    return glm::dvec4(lane_sum(ax), lane_sum(ay), lane_sum(az), lane_sum(potential)) *
           (kNewtonian ? double{kNewtonFactor} : 1.0);
  }

 private:
  /// x, y, z, mass, and half the squared softening.
  alignas(64) std::array<std::array<float, kCapacity>, 5> columns_;
  IndexRange range_;
  float power_;
};

void add_sources(const ForceSetup& setup, std::span<const Record> bodies, IndexRange sources,
                 std::span<const std::uint32_t> targets, glm::dvec4* sums) {
  const float common = common_law(setup).safe_softening2();
  for (std::size_t begin = sources.begin; begin < sources.end; begin += SourceBatch::kCapacity) {
    SourceBatch batch(setup, bodies, {begin, std::min(begin + SourceBatch::kCapacity, sources.end)});
    for (std::size_t t = 0; t < targets.size(); ++t) {
      const std::uint32_t row = targets[t];
      const float target_softening2 =
          common + (setup.softenings ? setup.softenings->half_softening2[row] : 0);
      sums[t] += setup.law.is_newtonian() ? batch.force_on<true>(bodies[row], row, target_softening2)
                                          : batch.force_on<false>(bodies[row], row, target_softening2);
    }
  }
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(add_sources);

// The division of the sources into parts depends only on their count, so the order of summation does not
// depend on the thread count.
void direct_on_active(const ForceSetup& setup, std::span<const Record> bodies,
                      std::span<const std::uint32_t> active, std::span<Record> forces, Progress& progress) {
  constexpr std::size_t kTargetsPerBatch = 512;
  constexpr std::size_t kMinParallelPairs = 30'000;
  const std::size_t size = std::max<std::size_t>(512, divide_up<std::size_t>(bodies.size(), 1024) * 16);
  const std::size_t parts = divide_up(bodies.size(), size);
  std::vector<glm::dvec4> sums;
  for (std::size_t first = 0; first < active.size(); first += kTargetsPerBatch) {
    progress.report(static_cast<double>(first) / static_cast<double>(active.size()));
    const auto targets = active.subspan(first, std::min(kTargetsPerBatch, active.size() - first));
    sums.assign(parts * targets.size(), glm::dvec4(0));
    const auto add_part = [&](std::size_t part) {
      const IndexRange sources{part * size, std::min((part + 1) * size, bodies.size())};
      HWY_DYNAMIC_DISPATCH(add_sources)(setup, bodies, sources, targets, &sums[part * targets.size()]);
    };
    if (parts == 1 || targets.size() * bodies.size() < kMinParallelPairs) {
      for (std::size_t part = 0; part < parts; ++part) add_part(part);
    } else {
#pragma omp parallel for
      for (std::size_t part = 0; part < parts; ++part) add_part(part);
    }
    for (std::size_t t = 0; t < targets.size(); ++t) {
      for (std::size_t part = 1; part < parts; ++part) sums[t] += sums[part * targets.size() + t];
      forces[targets[t]] = sums[t];
    }
  }
}

}  // namespace sombrero::cpu
#endif
