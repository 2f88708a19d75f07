#pragma once

#include <cstdint>
#include <span>

namespace sombrero::cpu {

struct KeyedIndex {
  std::uint32_t key;
  std::uint32_t index;
};

/// A stable, parallel, least-significant-digit radix sort on the low `bits` of the keys. `scratch` is as long
/// as `items`.
void radix_sort(std::span<KeyedIndex> items, std::span<KeyedIndex> scratch, int bits);

}  // namespace sombrero::cpu
