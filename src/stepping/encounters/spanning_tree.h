#pragma once

#include <bit>

#include "stepping/encounters/group.h"

namespace sombrero::encounters {

/// Coordinates in which a close pair keeps its digits, however far it is from the group's centre (Mikkola and
/// Aarseth 1993; Rantala et al. 2020). Member 0 has its own position or velocity. Each other member has a
/// link: its offset from its parent in the minimum spanning tree.
class SpanningTree {
 public:
  using Vectors = std::array<Vec3, Group::kMaxMembers>;

  /// At first, member 0 is the parent of all the others.
  explicit SpanningTree(std::size_t count) : count_(count) {
    for (std::size_t i = 1; i < count; ++i) paths_[i] = 1U << i;
  }

  /// The shortest tree for these links of the present one, by Prim's algorithm.
  [[nodiscard]] SpanningTree shortest(const Vec3* links) const {
    SpanningTree tree(count_);
    unsigned joined = 1;
    for (std::size_t added = 1; added < count_; ++added) {
      double least = HUGE_VAL;
      std::size_t child = std::countr_one(joined), parent = 0;
      for (std::size_t i = 0; i < count_; ++i) {
        for (std::size_t j = 0; j < count_ && (joined >> i & 1U) == 0; ++j) {
          if ((joined >> j & 1U) == 0) continue;
          const Vec3 x = offset(links, i, j);
          if (glm::dot(x, x) < least) std::tie(least, child, parent) = std::tuple(glm::dot(x, x), i, j);
        }
      }
      joined |= 1U << child;
      tree.parents_[child] = parent;
      tree.paths_[child] = tree.paths_[parent] | 1U << child;
    }
    return tree;
  }

  /// Rewrites links of another tree as those of this one.
  void relink(const SpanningTree& old, Vec3* links) const {
    Vectors fresh;
    for (std::size_t i = 1; i < count_; ++i) fresh[i] = old.offset(links, i, parents_[i]);
    std::copy_n(&fresh[1], count_ - 1, links + 1);
  }

  /// Member i's vector minus member j's.
  [[nodiscard]] Vec3 offset(const Vec3* links, std::size_t i, std::size_t j) const {
    return sum(links, paths_[i] & ~paths_[j]) - sum(links, paths_[j] & ~paths_[i]);
  }
  [[nodiscard]] Vec3 member(const Vec3* links, std::size_t i) const {
    return links[0] + sum(links, paths_[i]);
  }
  [[nodiscard]] Vec3 link(const Vectors& members, std::size_t i) const {
    return i == 0 ? members[0] : members[i] - members[parents_[i]];
  }

 private:
  static Vec3 sum(const Vec3* links, unsigned chosen) {
    Vec3 total(0);
    for (; chosen != 0; chosen &= chosen - 1) total += links[std::countr_zero(chosen)];
    return total;
  }

  std::size_t count_;
  std::array<std::size_t, Group::kMaxMembers> parents_{};
  std::array<unsigned, Group::kMaxMembers> paths_{};  // a bit for each link between member 0 and this one
};

}  // namespace sombrero::encounters
