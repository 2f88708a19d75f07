#pragma once

#include <numeric>
#include <vector>

#include "numerics/force_setup.h"

namespace sombrero::cpu {

inline constexpr std::size_t kTermsPerChunk = 8192;

/// Sums term(i) over the range in parallel, in an order that does not depend on the thread count.
template <class Term>
glm::dvec4 ordered_sum(IndexRange range, Term&& term, std::size_t chunk_size = kTermsPerChunk) {
  std::vector<glm::dvec4> partial(divide_up(range.size(), chunk_size));
#pragma omp parallel for if (partial.size() > 1)
  for (std::size_t chunk = 0; chunk < partial.size(); ++chunk) {
    const std::size_t begin = range.begin + chunk * chunk_size;
    const std::size_t end = std::min(begin + chunk_size, range.end);
    glm::dvec4 sum(0);
    for (std::size_t i = begin; i < end; ++i) sum += term(i);
    partial[chunk] = sum;
  }
  return std::accumulate(partial.begin(), partial.end(), glm::dvec4(0));
}

}  // namespace sombrero::cpu
