#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero::encounters {

using IndexPair = std::array<std::uint32_t, 2>;

/// Finds the pairs of spheres that overlap, through a hash table of cubic cells. It suits many small spheres
/// of similar sizes, most of which overlap none.
class NearPairs {
 public:
  /// Each sphere's w is its radius. Returns the overlapping pairs that `accepts`, which is called from many
  /// threads. Their order does not depend on the thread count.
  std::vector<IndexPair> find(std::span<const Record> spheres,
                              const std::function<bool(std::uint32_t, std::uint32_t)>& accepts);

 private:
  std::vector<std::uint32_t> buckets_;  // of each sphere
  std::vector<std::uint32_t> starts_;   // of each bucket, in the next two
  std::vector<Record> sorted_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace sombrero::encounters
