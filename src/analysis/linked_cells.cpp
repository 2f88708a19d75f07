#include "analysis/linked_cells.h"

#include <algorithm>
#include <utility>

namespace sombrero {
namespace {

constexpr double kShortestLink = 1e-6;  // so that a cell's key fits in 63 bits

}  // namespace

LinkedCells::LinkedCells(const Particles& particles, std::span<const std::uint32_t> rows, double box,
                         double link)
    : box_(box),
      link_(std::max(link, kShortestLink)),
      side_(static_cast<std::int64_t>(std::ceil(std::sqrt(3.0) / link_))),
      reach_(static_cast<int>(std::ceil(link_ * static_cast<double>(side_)))) {
  members_.reserve(rows.size());
  for (const std::uint32_t row : rows) {
    const Vec3 position = glm::fract(particles.position[row] / box);
    members_.push_back({key_of(position * static_cast<double>(side_)), position, row});
  }
  std::ranges::stable_sort(members_, {}, &Member::key);
  for (std::uint32_t i = 0; i < members_.size(); ++i) {
    if (!keys_.empty() && keys_.back() == members_[i].key) continue;
    keys_.push_back(members_[i].key);
    firsts_.push_back(i);
  }
  firsts_.push_back(members_.size());
}

std::int64_t LinkedCells::key_of(const Cell& cell) const {
  const Cell inside = (cell + 4 * side_) % side_;
  return (inside.z * side_ + inside.y) * side_ + inside.x;
}

std::span<const LinkedCells::Member> LinkedCells::members_of(std::size_t first, std::size_t last) const {
  return std::span(members_).subspan(firsts_[first], firsts_[last] - firsts_[first]);
}

std::span<const LinkedCells::Member> LinkedCells::members_with_keys(std::int64_t least,
                                                                    std::int64_t most) const {
  const auto first = std::ranges::lower_bound(keys_, least);
  const auto last = std::find_if(first, keys_.end(), [&](std::int64_t key) { return key > most; });
  return members_of(first - keys_.begin(), last - keys_.begin());
}

void LinkedCells::join_friends(ParticleGroups& groups) const {
  for (std::size_t cell = 0; cell < keys_.size(); ++cell) {
    const std::span<const Member> members = members_of(cell, cell + 1);
    for (const Member& member : members.subspan(1)) groups.join(member.row, members[0].row);
  }
  for (int z = 0; z <= reach_; ++z) {
    for (int y = z == 0 ? 0 : -reach_; y <= reach_; ++y) join_rows(y, z, groups);
  }
}

void LinkedCells::join_if_friends(std::size_t one, std::size_t other, ParticleGroups& groups) const {
  if (groups.group_of(members_[firsts_[one]].row) == groups.group_of(members_[firsts_[other]].row)) return;
  for (const Member& a : members_of(one, one + 1)) {
    for (const Member& b : members_of(other, other + 1)) {
      const Vec3 gap = nearest_image(a.position - b.position, 1);
      if (glm::dot(gap, gap) <= square(link_)) return groups.join(a.row, b.row);
    }
  }
}

// Tries each cell against those within reach along x, in the row of cells at this offset from its own.
void LinkedCells::join_rows(int y, int z, ParticleGroups& groups) const {
  std::int64_t own_row = -1, start = 0;
  std::span<const std::int64_t> others;
  for (std::size_t cell = 0; cell < keys_.size(); ++cell) {
    const std::int64_t row = keys_[cell] / side_, x = keys_[cell] - row * side_;
    if (std::exchange(own_row, row) != row) {
      start = key_of({0, row % side_ + y, row / side_ + z});
      const auto first = std::ranges::lower_bound(keys_, start);
      others = {first,
                std::find_if(first, keys_.end(), [&](std::int64_t key) { return key >= start + side_; })};
    }
    for (const std::int64_t& key : others) {
      const std::int64_t apart = std::abs(key - start - x);
      if (std::min(apart, side_ - apart) <= reach_) join_if_friends(cell, &key - keys_.data(), groups);
    }
  }
}

std::optional<std::uint32_t> LinkedCells::friend_of(const Vec3& position) const {
  const Vec3 inside = glm::fract(position / box_);
  const Cell cell(inside * static_cast<double>(side_));
  if (const auto own = members_with_keys(key_of(cell), key_of(cell)); !own.empty()) return own[0].row;

  std::optional<std::uint32_t> nearest;
  double least2 = square(link_);
  const auto search = [&](std::int64_t start, std::int64_t from_x, std::int64_t to_x) {
    if (to_x < 0 || from_x >= side_) return;
    for (const Member& member :
         members_with_keys(start + std::max<std::int64_t>(from_x, 0), start + std::min(to_x, side_ - 1))) {
      const Vec3 gap = nearest_image(member.position - inside, 1);
      if (glm::dot(gap, gap) > least2) continue;
      least2 = glm::dot(gap, gap);
      nearest = member.row;
    }
  };
  for (int z = -reach_; z <= reach_; ++z) {
    for (int y = -reach_; y <= reach_; ++y) {
      const std::int64_t start = key_of({0, cell.y + y, cell.z + z});
      for (const std::int64_t x : {cell.x - side_, cell.x, cell.x + side_})
        search(start, x - reach_, x + reach_);
    }
  }
  return nearest;
}

}  // namespace sombrero
