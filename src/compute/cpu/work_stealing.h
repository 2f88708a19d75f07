#pragma once

#include <omp.h>

#include <atomic>
#include <vector>

#include "numerics/force_setup.h"

namespace sombrero::cpu {

/// Calls visit(i) over the range in parallel, with work stealing. Each thread starts on its own contiguous
/// share and then takes work from the others. Over several loops in spatial order, a thread therefore mostly
/// reads data that is already in its cache.
template <class Visit>
void parallel_for_each(IndexRange range, Visit&& visit) {
  if (range.size() == 1) return visit(range.begin);  // outside an OpenMP region, so visit() may open one
  struct alignas(64) Share {
    std::atomic<std::size_t> next;
    std::size_t end;
  };
  const std::size_t count = std::min<std::size_t>(omp_get_max_threads(), range.size());
  std::vector<Share> shares(count);
  for (std::size_t k = 0; k < count; ++k) {
    shares[k].next = range.begin + range.size() * k / count;
    shares[k].end = range.begin + range.size() * (k + 1) / count;
  }
#pragma omp parallel
  for (std::size_t k = 0; k < count; ++k) {
    Share& share = shares[(omp_get_thread_num() + k) % count];
    for (std::size_t i = share.next++; i < share.end; i = share.next++) visit(i);
  }
}

}  // namespace sombrero::cpu
