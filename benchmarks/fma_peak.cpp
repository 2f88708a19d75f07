#include <omp.h>

#include "benchmarks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fma_peak.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sombrero::benchmarks::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Runs enough independent dependency chains to hide the latency. Returns the number of operations.
double spin(int rounds) {
  constexpr int kChains = 12;
  const hn::ScalableTag<float> d;
  volatile float opaque = 0.999F;  // so that the compiler cannot work out the result, or drop it
  const auto factor = hn::Set(d, opaque);
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array drops a vector's attributes
  hn::Vec<decltype(d)> chains[kChains];
#pragma GCC unroll 12
  for (auto& chain : chains) chain = hn::Set(d, opaque);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (auto& chain : chains) chain = hn::MulAdd(chain, factor, factor);
  }
#pragma GCC unroll 12
  for (const auto& chain : chains) opaque = hn::GetLane(hn::SumOfLanes(d, chain));
  return 2.0 * kChains * rounds * static_cast<double>(hn::Lanes(d));
}

}  // namespace sombrero::benchmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sombrero::benchmarks {

HWY_EXPORT(spin);

double measure_fma_peak() {
  const Stopwatch watch;
  double operations = 0;
#pragma omp parallel reduction(+ : operations)
  operations += HWY_DYNAMIC_DISPATCH(spin)(60'000'000);
  return operations / watch.seconds();
}

}  // namespace sombrero::benchmarks
#endif
