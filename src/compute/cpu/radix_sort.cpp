#include "compute/cpu/radix_sort.h"

#include <omp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero::cpu {
namespace {

/// Wider digits take fewer passes, but the histogram of a digit this wide already fills 16 KiB.
constexpr int kMaxDigitBits = 12;

/// There can be thousands of small sorts, so this version neither allocates nor opens an OpenMP region.
void sort_on_one_thread(std::span<KeyedIndex> items, std::span<KeyedIndex> scratch, int bits) {
  const int max_bits = std::min(static_cast<int>(std::bit_width(items.size())) + 2, kMaxDigitBits);
  const int digit_bits = divide_up(bits, divide_up(bits, max_bits));
  const std::uint32_t mask = (1U << digit_bits) - 1;
  std::array<std::uint32_t, 1U << kMaxDigitBits> offset;
  std::span<KeyedIndex> from = items;
  std::span<KeyedIndex> to = scratch;
  for (int shift = 0; shift < bits; shift += digit_bits) {
    std::fill_n(offset.begin(), mask + 1, 0);
    for (const KeyedIndex& item : from) ++offset[(item.key >> shift) & mask];
    std::uint32_t next = 0;
    for (std::uint32_t bucket = 0; bucket <= mask; ++bucket) next += std::exchange(offset[bucket], +next);
    for (const KeyedIndex item : from) to[offset[(item.key >> shift) & mask]++] = item;
    std::swap(from, to);
  }
  if (from.data() != items.data()) std::ranges::copy(from, items.begin());
}

}  // namespace

void radix_sort(std::span<KeyedIndex> items, std::span<KeyedIndex> scratch, int bits) {
  constexpr std::size_t kMinParallelItems = 16384;
  if (bits == 0) return;
  if (items.size() < kMinParallelItems) return sort_on_one_thread(items, scratch, bits);

  const int passes = divide_up(bits, kMaxDigitBits);
  const int digit_bits = divide_up(bits, passes);
  const std::uint32_t buckets = 1U << digit_bits;
  std::vector<std::uint32_t> offsets(static_cast<std::size_t>(omp_get_max_threads()) * buckets);
#pragma omp parallel
  {
    const auto threads = static_cast<std::size_t>(omp_get_num_threads());
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    const std::size_t begin = items.size() * thread / threads;
    const std::size_t end = items.size() * (thread + 1) / threads;
    std::uint32_t* const offset = &offsets[thread * buckets];
    const std::uint32_t mask = buckets - 1;
    KeyedIndex* from = items.data();
    KeyedIndex* to = scratch.data();
    for (int shift = 0; shift < passes * digit_bits; shift += digit_bits) {
      std::fill_n(offset, buckets, 0);
      for (std::size_t i = begin; i < end; ++i) ++offset[(from[i].key >> shift) & mask];
#pragma omp barrier
#pragma omp single
      {
        std::uint32_t next = 0;
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
          for (std::size_t t = 0; t < threads; ++t) {
            const std::uint32_t count = std::exchange(offsets[t * buckets + bucket], next);
            next += count;
          }
        }
      }
      for (std::size_t i = begin; i < end; ++i) {
        const KeyedIndex item = from[i];
        to[offset[(item.key >> shift) & mask]++] = item;
      }
#pragma omp barrier
      std::swap(from, to);
    }
    if (from != items.data()) std::copy(from + begin, from + end, to + begin);
  }
}

}  // namespace sombrero::cpu
