// Transfers between particles and the Chebyshev series of the far periodic images, one particle per SIMD
// lane:
//   moment_abc = sum m T_a(2x) T_b(2y) T_c(2z),   Phi = sum_abc series_abc T_a(2x) T_b(2y) T_c(2z).

#include "gravity/tree/far_images.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/tree/far_images_kernel.cpp"
#include <hwy/foreach_target.h>

#include "gravity/tree/tree_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sombrero::cpu::HWY_NAMESPACE {

constexpr int kNodes = FarImages::kNodes;

/// T_n(2x) and its derivative in x, from T_n = 4x T_(n-1) - T_(n-2).
struct Chebyshev {
  Vectors<kNodes> value;
  Vectors<kNodes> slope;

  HWY_INLINE explicit Chebyshev(V x) {
    const V four = all_lanes(4);
    value[0] = all_lanes(1);
    value[1] = x + x;
    slope[0] = all_lanes(0);
    slope[1] = all_lanes(2);
#pragma GCC unroll 16
    for (int n = 2; n < kNodes; ++n) {
      value[n] = hn::MulSub(four * x, value[n - 1], value[n - 2]);
      slope[n] = hn::MulSub(four, hn::MulAdd(x, slope[n - 1], value[n - 1]), slope[n - 2]);
    }
  }
};

/// Lanes beyond the end are massless.
HWY_INLINE V4 load_bodies(std::span<const Record> bodies, std::size_t first) {
  std::array<Record, kLanes> batch{};
  std::copy_n(&bodies[first], std::min<std::size_t>(kLanes, bodies.size() - first), batch.begin());
  V4 body;
  hn::LoadInterleaved4(Tag(), &batch[0].x, body.x, body.y, body.z, body.w);
  return body;
}

void chebyshev_moments(std::span<const Record> bodies, int dimensions, FarImages::Series<double>& moments) {
  const int layers = dimensions == 3 ? kNodes : 1;
  Vectors<terms_up_to(kNodes - 1)> sums;
  for (V& sum : sums.items) sum = all_lanes(0);
  for (std::size_t first = 0; first < bodies.size(); first += kLanes) {
    const V4 body = load_bodies(bodies, first);
    const Chebyshev x(body.x);
    const Chebyshev y(body.y);
    const Chebyshev z(body.z);
    V* sum = sums.items;
    for (int c = 0; c < layers; ++c) {
      for (int b = 0; b + c < kNodes; ++b) {
        const V weight = body.w * z.value[c] * y.value[b];
        for (int a = 0; a + b + c < kNodes; ++a, ++sum) *sum = hn::MulAdd(weight, x.value[a], *sum);
      }
    }
  }
  const V* sum = sums.items;
  for (int c = 0; c < layers; ++c) {
    for (int b = 0; b + c < kNodes; ++b) {
      for (int a = 0; a + b + c < kNodes; ++a) moments[(c * kNodes + b) * kNodes + a] += lane_sum(*sum++);
    }
  }
}

void chebyshev_forces(const FarImages::Series<float>& series, int dimensions, std::span<const Record> bodies,
                      std::span<Record> forces) {
  const int layers = dimensions == 3 ? kNodes : 1;
  for (std::size_t first = 0; first < bodies.size(); first += kLanes) {
    const V4 body = load_bodies(bodies, first);
    const Chebyshev x(body.x);
    const Chebyshev y(body.y);
    const Chebyshev z(body.z);
    V4 sum = {all_lanes(glm::vec3(0)), all_lanes(0)};
    for (int c = 0; c < layers; ++c) {
      for (int b = 0; b + c < kNodes; ++b) {
        V value = all_lanes(0);
        V slope = all_lanes(0);
        for (int a = 0; a + b + c < kNodes; ++a) {
          const V term = all_lanes(series[(c * kNodes + b) * kNodes + a]);
          value = hn::MulAdd(term, x.value[a], value);
          slope = hn::MulAdd(term, x.slope[a], slope);
        }
        const V across = y.value[b] * z.value[c];
        sum.x = hn::NegMulAdd(slope, across, sum.x);
        sum.y = hn::NegMulAdd(value, y.slope[b] * z.value[c], sum.y);
        sum.z = hn::NegMulAdd(value, y.value[b] * z.slope[c], sum.z);
        sum.w = hn::MulAdd(value, across, sum.w);
      }
    }
    std::array<Record, kLanes> results;
    hn::StoreInterleaved4(sum.x, sum.y, sum.z, sum.w, Tag(), &results[0].x);
    for (std::size_t i = 0; i < kLanes && first + i < bodies.size(); ++i) forces[first + i] += results[i];
  }
}

}  // namespace sombrero::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::cpu {

HWY_EXPORT(chebyshev_moments);
HWY_EXPORT(chebyshev_forces);

void add_chebyshev_moments(std::span<const Record> bodies, int dimensions,
                           FarImages::Series<double>& moments) {
  HWY_DYNAMIC_DISPATCH(chebyshev_moments)(bodies, dimensions, moments);
}

void add_chebyshev_forces(const FarImages::Series<float>& series, int dimensions,
                          std::span<const Record> bodies, std::span<Record> forces) {
  HWY_DYNAMIC_DISPATCH(chebyshev_forces)(series, dimensions, bodies, forces);
}

}  // namespace sombrero::cpu
#endif
