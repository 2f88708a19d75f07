#pragma once

// Parallel passes over a range of indices. The range is cut into chunks of a fixed size, so that no result
// depends on the number of threads. The functions that are passed in must not throw.

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "compute/cpu/ordered_sum.h"

namespace sombrero::cpu {

/// Returns work(range) for each chunk of the indices below `count`, in order.
template <class Work>
auto map_chunks(std::size_t count, Work&& work, std::size_t chunk_size = kTermsPerChunk) {
  std::vector<decltype(work(IndexRange()))> results(divide_up(count, chunk_size));
#pragma omp parallel for schedule(dynamic) if (results.size() > 1)
  for (std::size_t chunk = 0; chunk < results.size(); ++chunk)
    results[chunk] = work(IndexRange{chunk * chunk_size, std::min((chunk + 1) * chunk_size, count)});
  return results;
}

/// Calls add(sums, i) for each index below `count`, and returns the totals of these N vectors.
template <std::size_t N, class Add>
std::array<glm::dvec4, N> ordered_sums(std::size_t count, Add&& add,
                                       std::size_t chunk_size = kTermsPerChunk) {
  using Sums = std::array<glm::dvec4, N>;
  const auto sum_chunk = [&](IndexRange range) {
    Sums sums{};
    for (std::size_t i = range.begin; i < range.end; ++i) add(sums, i);
    return Sums(sums);  // a copy, so that the sums can stay in registers
  };
  Sums totals{};
  for (const Sums& sums : map_chunks(count, sum_chunk, chunk_size)) {
    for (std::size_t k = 0; k < N; ++k) totals[k] += sums[k];
  }
  return totals;
}

/// A SIMD kernel may write this many indices beyond those that it chooses.
inline constexpr std::size_t kSpareIndices = 16;

/// The indices below `count` that choose(range, indices) writes for each chunk. It returns their number.
template <class Choose>
std::vector<std::uint32_t> collect_indices(std::size_t count, Choose&& choose) {
  const auto parts = map_chunks(count, [&](IndexRange range) {
    std::array<std::uint32_t, kTermsPerChunk + kSpareIndices> chosen;
    return std::vector(chosen.data(), chosen.data() + choose(range, chosen.data()));
  });
  std::size_t total = 0;
  for (const auto& part : parts) total += part.size();
  std::vector<std::uint32_t> all;
  all.reserve(total);
  for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

/// The indices below `count` that are wanted, in rising order. It has no branch to mispredict.
template <class IsWanted>
std::vector<std::uint32_t> indices_where(std::size_t count, IsWanted&& is_wanted) {
  return collect_indices(count, [&](IndexRange range, std::uint32_t* chosen) {
    std::size_t found = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      chosen[found] = static_cast<std::uint32_t>(i);
      found += is_wanted(i) ? 1 : 0;
    }
    return found;
  });
}

/// Long enough that a chunk's histogram takes little time beside its values.
inline constexpr std::size_t kValuesPerHistogram = 32'768;

/// A stable counting sort of the indices below `count` into `bins` bins. It calls place(i, position) for each
/// index, unless its bin is `bins`, which leaves it out. Returns where each bin starts, and then the total.
template <class BinOf, class Place>
std::vector<std::size_t> sort_into_bins(std::size_t count, std::size_t bins, BinOf&& bin_of, Place&& place) {
  const auto count_chunk = [&](IndexRange range) {
    std::vector<std::uint32_t> counts(bins + 1);
    for (std::size_t i = range.begin; i < range.end; ++i) ++counts[bin_of(i)];
    return counts;
  };
  std::vector<std::vector<std::uint32_t>> next = map_chunks(count, count_chunk, kValuesPerHistogram);
  std::vector<std::size_t> starts(bins + 1);
  std::uint32_t total = 0;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    for (std::vector<std::uint32_t>& chunk : next) total += std::exchange(chunk[bin], +total);
    starts[bin + 1] = total;
  }
#pragma omp parallel for schedule(dynamic) if (next.size() > 1)
  for (std::size_t chunk = 0; chunk < next.size(); ++chunk) {
    const std::size_t end = std::min((chunk + 1) * kValuesPerHistogram, count);
    for (std::size_t i = chunk * kValuesPerHistogram; i < end; ++i) {
      if (const std::size_t bin = bin_of(i); bin < bins) place(i, std::size_t{next[chunk][bin]++});
    }
  }
  return starts;
}

}  // namespace sombrero::cpu
