#include "stepping/encounters/near_pairs.h"

#include <bit>

#include "compute/cpu/chunks.h"

namespace sombrero::encounters {

// The larger sphere of a pair finds the other, within twice its own radius. Cells that follow each other
// along x have consecutive buckets, so a search reads a few short runs of spheres.
std::vector<IndexPair> NearPairs::find(std::span<const Record> spheres,
                                       const std::function<bool(std::uint32_t, std::uint32_t)>& accepts) {
  constexpr std::size_t kSpheresPerChunk = 512;
  constexpr float kCellOverRadius = 5, kMaxCell = 1e9F;
  const std::size_t count = spheres.size();
  if (count < 2) return {};
  std::vector<float> radii;
  for (std::size_t i = 0; i < count; i += divide_up<std::size_t>(count, 64)) radii.push_back(spheres[i].w);
  std::ranges::sort(radii);
  const float per_cell = 1 / (kCellOverRadius * radii[radii.size() / 2]);
  const std::uint32_t mask = std::bit_ceil(2 * count) - 1;
  // The offset makes the conversion round down.
  const auto cell_at = [&](float x) {
    return static_cast<std::uint32_t>(double{std::clamp(x * per_cell, -kMaxCell, kMaxCell)} + 2.0 * kMaxCell);
  };
  const auto bucket_of = [&](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    return (x + static_cast<std::uint32_t>((y * 0x9E3779B97F4A7C15U + z * 0xC2B2AE3D27D4EB4FU) >> 32U)) &
           mask;
  };

  buckets_.resize(count);
  starts_.assign(mask + 3, 0);
  for (std::size_t i = 0; i < count; ++i) {
    buckets_[i] = bucket_of(cell_at(spheres[i].x), cell_at(spheres[i].y), cell_at(spheres[i].z));
    ++starts_[buckets_[i] + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sorted_.resize(count);
  indices_.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t position = starts_[buckets_[i] + 1]++;
    sorted_[position] = spheres[i];
    indices_[position] = i;
  }

  const auto search = [&](IndexRange range) {
    std::vector<IndexPair> pairs;
    for (std::uint32_t k = range.begin; k < range.end; ++k) {
      const Record own = sorted_[k];
      const std::size_t first_found = pairs.size();
      const auto try_run = [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t j = begin; j < end; ++j) {
          const Record& other = sorted_[j];
          const glm::vec3 offset(other - own);
          const bool overlaps = glm::dot(offset, offset) < square(own.w + other.w);
          if (static_cast<int>(overlaps) * static_cast<int>(j != k) == 0 || other.w > own.w ||
              (other.w == own.w && j > k))
            continue;
          // Two cells may share a bucket.
          const IndexPair pair = {indices_[k], indices_[j]};
          if (std::find(pairs.begin() + static_cast<std::ptrdiff_t>(first_found), pairs.end(), pair) ==
                  pairs.end() &&
              accepts(pair[0], pair[1]))
            pairs.push_back(pair);
        }
      };
      glm::uvec3 low, high;
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = cell_at(own[axis] - 2 * own.w);
        high[axis] = cell_at(own[axis] + 2 * own.w);
      }
      const glm::dvec3 cells(high - low + 1U);
      if (cells.x * cells.y * cells.z > static_cast<double>(count)) {
        try_run(0, count);
        continue;
      }
      for (std::uint32_t z = low.z; z <= high.z; ++z) {
        for (std::uint32_t y = low.y; y <= high.y; ++y) {
          const std::uint32_t first = bucket_of(low.x, y, z), end = first + high.x - low.x + 1;
          try_run(starts_[first], starts_[std::min(end, mask + 1)]);
          if (end > mask + 1) try_run(0, starts_[end - mask - 1]);
        }
      }
    }
    return pairs;
  };
  std::vector<IndexPair> all;
  for (const std::vector<IndexPair>& part : cpu::map_chunks(count, search, kSpheresPerChunk))
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace sombrero::encounters
