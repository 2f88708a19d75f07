#pragma once

#include <optional>

#include "analysis/particle_groups.h"

namespace sombrero {

/// Some particles of a periodic box, sorted into cells so small that all in one cell are within the linking
/// length of each other. A dense core therefore costs little more than its cells.
class LinkedCells {
 public:
  /// `link` is the linking length as a fraction of the box.
  LinkedCells(const Particles& particles, std::span<const std::uint32_t> rows, double box, double link);

  /// Joins every pair that is within the linking length.
  void join_friends(ParticleGroups& groups) const;
  /// The row of a particle within the linking length: one in the same cell, or else the nearest.
  [[nodiscard]] std::optional<std::uint32_t> friend_of(const Vec3& position) const;

 private:
  using Cell = glm::vec<3, std::int64_t>;
  struct Member {
    std::int64_t key;
    Vec3 position;  // in the unit box
    std::uint32_t row;
  };

  [[nodiscard]] std::int64_t key_of(const Cell& cell) const;
  /// Those of the occupied cells from `first` up to, but not including, `last`.
  [[nodiscard]] std::span<const Member> members_of(std::size_t first, std::size_t last) const;
  [[nodiscard]] std::span<const Member> members_with_keys(std::int64_t least, std::int64_t most) const;
  void join_if_friends(std::size_t one, std::size_t other, ParticleGroups& groups) const;
  void join_rows(int y, int z, ParticleGroups& groups) const;

  double box_, link_;
  std::int64_t side_;               // in cells
  int reach_;                       // the linking length in cells, rounded up
  std::vector<Member> members_;     // by cell
  std::vector<std::int64_t> keys_;  // of the occupied cells, rising
  std::vector<std::uint32_t> firsts_;
};

}  // namespace sombrero
