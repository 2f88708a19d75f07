#pragma once

#include <numeric>

#include "sombrero/core/particles.h"

namespace sombrero {

/// Disjoint sets of the particles in a periodic box. Each member keeps its offset along the links that joined
/// it, so a group can be unwrapped even if it is longer than the box.
class ParticleGroups {
 public:
  ParticleGroups(const Particles& particles, double box)
      : positions_(particles.position),
        box_(box),
        parents_(particles.size()),
        offsets_(particles.size(), Vec3(0)) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// The root row, which identifies this particle's group.
  std::uint32_t group_of(std::uint32_t row) {
    while (parents_[parents_[row]] != parents_[row]) {
      offsets_[row] += offsets_[parents_[row]];
      row = parents_[row] = parents_[parents_[row]];
    }
    return parents_[row];
  }

  /// The unwrapped position, relative to the group's root.
  Vec3 offset_of(std::uint32_t row) {
    group_of(row);  // which shortens the path
    Vec3 offset(0);
    for (; parents_[row] != row; row = parents_[row]) offset += offsets_[row];
    return offset;
  }

  /// Merges the group of `row` into that of `neighbour`, which keeps its root.
  void join(std::uint32_t row, std::uint32_t neighbour) {
    const std::uint32_t from = group_of(row), to = group_of(neighbour);
    if (from == to) return;
    offsets_[from] =
        offset_of(neighbour) + nearest_image(positions_[row] - positions_[neighbour], box_) - offset_of(row);
    parents_[from] = to;
  }

 private:
  std::span<const Vec3> positions_;
  double box_;
  std::vector<std::uint32_t> parents_;
  std::vector<Vec3> offsets_;  // from the parent
};

}  // namespace sombrero
