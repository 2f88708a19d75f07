#include "sombrero/cpu/radix_sort.h"

#include <omp.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

void radix_sort(std::span<KeyedIndex> items, std::span<KeyedIndex> scratch, int bits) {
  constexpr std::size_t kFew = 512;
  constexpr std::size_t kWorthThreads = 16384;
  constexpr int kWidestDigit = 12;
  if (bits == 0) return;
  if (items.size() < kFew) {
    std::ranges::stable_sort(items, {}, &KeyedIndex::key);
    return;
  }

  const int passes = divide_up(bits, kWidestDigit);
  const int digit_bits = divide_up(bits, passes);
  const std::uint32_t buckets = 1U << digit_bits;
  std::vector<std::uint32_t> places(static_cast<std::size_t>(omp_get_max_threads()) * buckets);
#pragma omp parallel if (items.size() >= kWorthThreads)
  {
    const auto threads = static_cast<std::size_t>(omp_get_num_threads());
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    const std::size_t begin = items.size() * thread / threads;
    const std::size_t end = items.size() * (thread + 1) / threads;
    std::uint32_t* const place = &places[thread * buckets];
    const std::uint32_t mask = buckets - 1;
    KeyedIndex* from = items.data();
    KeyedIndex* to = scratch.data();
    for (int shift = 0; shift < passes * digit_bits; shift += digit_bits) {
      std::fill_n(place, buckets, 0);
      for (std::size_t i = begin; i < end; ++i) ++place[(from[i].key >> shift) & mask];
#pragma omp barrier
#pragma omp single
      {
        std::uint32_t next = 0;
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
          for (std::size_t t = 0; t < threads; ++t) {
            const std::uint32_t count = std::exchange(places[t * buckets + bucket], next);
            next += count;
          }
        }
      }
      for (std::size_t i = begin; i < end; ++i) {
        const KeyedIndex item = from[i];
        to[place[(item.key >> shift) & mask]++] = item;
      }
#pragma omp barrier
      std::swap(from, to);
    }
    if (from != items.data()) std::copy(from + begin, from + end, to + begin);
  }
}

}  // namespace sombrero::cpu
