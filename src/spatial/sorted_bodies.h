#pragma once

#include <array>

#include "compute/cpu/radix_sort.h"
#include "numerics/force_setup.h"
#include "platform/big_vector.h"

namespace sombrero::cpu {

/// A copy of some bodies in spatial order, as a structure of arrays.
struct SortedBodies {
  static constexpr std::size_t kPadding = 64;  // zeros, so that whole vectors may be read across the end

  explicit SortedBodies(std::size_t count) : order(count) {
    for (BigVector<float>& column : columns) column.assign(count + kPadding, 0);
  }

  /// Copies the bodies that `order` lists in this range. Bodies of `heavy_mass` or more are given zero mass.
  /// Calls also(i, row) for each, which costs little while the loop waits for memory.
  template <class Also>
  void gather(std::span<const Record> bodies, IndexRange range, float heavy_mass, Also&& also) {
    constexpr std::size_t kPrefetchDistance = 48;
    const KeyedIndex* const items = order.data();
    const std::array<float*, 4> to = {columns[0].data(), columns[1].data(), columns[2].data(),
                                      columns[3].data()};
    for (std::size_t i = range.begin; i < range.end; ++i) {
      __builtin_prefetch(&bodies[items[std::min(i + kPrefetchDistance, range.end - 1)].index], 0, 2);
      const Record body = bodies[items[i].index];
      to[0][i] = body.x;
      to[1][i] = body.y;
      to[2][i] = body.z;
      to[3][i] = body.w < heavy_mass ? body.w : 0;
      also(i, items[i].index);
    }
  }
  void gather(std::span<const Record> bodies, IndexRange range, float heavy_mass = HUGE_VALF) {
    gather(bodies, range, heavy_mass, [](std::size_t, std::uint32_t) {});
  }

  [[nodiscard]] glm::vec3 position(std::size_t sorted_index) const {
    return {columns[0][sorted_index], columns[1][sorted_index], columns[2][sorted_index]};
  }

  BigVector<KeyedIndex> order;
  std::array<BigVector<float>, 4> columns;  // x, y, z, mass
  // The owner fills these two, or leaves them empty. They are padded as the columns are.
  BigVector<float> softness;          // empty if all are 0
  BigVector<std::uint8_t> is_active;  // empty if all are active
};

}  // namespace sombrero::cpu
