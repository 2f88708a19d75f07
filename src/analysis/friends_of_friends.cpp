// Particles within the linking length of each other are friends, and a halo is all that friendship joins
// (Davis et al. 1985). Cells are so small that all in one are friends, so a dense core costs little more than
// its cells.

#include <numeric>

#include "analysis/linear_theory.h"
#include "sombrero/engine/cosmic_structure.h"

namespace sombrero {
namespace {

/// The occupied cells of a periodic unit box, joined into groups.
class LinkedCells {
 public:
  LinkedCells(const Particles& particles, std::span<const std::uint32_t> rows, double box, double link)
      : link_(link), side_(static_cast<std::int64_t>(std::ceil(std::sqrt(3.0) / link))) {
    for (const std::uint32_t row : rows) {
      const Vec3 place = glm::fract(particles.position[row] / box);
      members_.push_back({key_of(place * static_cast<double>(side_)), place, row});
    }
    std::ranges::stable_sort(members_, {}, &Member::key);
    for (std::uint32_t i = 0; i < members_.size(); ++i) {
      if (!keys_.empty() && keys_.back() == members_[i].key) continue;
      keys_.push_back(members_[i].key);
      firsts_.push_back(i);
    }
    firsts_.push_back(members_.size());
    parents_.resize(keys_.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    const int reach = static_cast<int>(std::ceil(link * static_cast<double>(side_)));
    for (int z = 0; z <= reach; ++z) {
      for (int y = z == 0 ? 0 : -reach; y <= reach; ++y) join_rows(y, z, reach);
    }
  }

  [[nodiscard]] std::size_t cells() const { return keys_.size(); }
  /// Calls visit(row, group) for each particle. A group is named by one of its cells.
  template <class Visit>
  void for_each_member(Visit&& visit) {
    for (std::uint32_t cell = 0; cell < keys_.size(); ++cell) {
      for (const Member& member : members_of(cell)) visit(member.row, group_of(cell));
    }
  }

 private:
  using Cell = glm::vec<3, std::int64_t>;
  struct Member {
    std::int64_t key;
    Vec3 place;
    std::uint32_t row;
  };

  [[nodiscard]] std::int64_t key_of(const Cell& cell) const {
    const Cell inside = (cell + 4 * side_) % side_;
    return (inside.z * side_ + inside.y) * side_ + inside.x;
  }
  [[nodiscard]] std::span<const Member> members_of(std::size_t cell) const {
    return std::span(members_).subspan(firsts_[cell], firsts_[cell + 1] - firsts_[cell]);
  }
  std::uint32_t group_of(std::uint32_t cell) {
    while (parents_[cell] != cell) cell = parents_[cell] = parents_[parents_[cell]];
    return cell;
  }

  void join_if_friends(std::uint32_t one, std::uint32_t other) {
    if (group_of(one) == group_of(other)) return;
    for (const Member& a : members_of(one)) {
      for (const Member& b : members_of(other)) {
        const Vec3 gap = nearest_image(a.place - b.place, 1);
        if (glm::dot(gap, gap) > square(link_)) continue;
        parents_[group_of(one)] = group_of(other);
        return;
      }
    }
  }

  /// Tries each cell against those within reach along x, in the row at this offset from its own.
  void join_rows(int y, int z, int reach) {
    std::int64_t own_row = -1, start = 0;
    std::span<const std::int64_t> others;
    for (std::uint32_t cell = 0; cell < keys_.size(); ++cell) {
      const std::int64_t row = keys_[cell] / side_, x = keys_[cell] - row * side_;
      if (std::exchange(own_row, row) != row) {
        start = key_of({0, row % side_ + y, row / side_ + z});
        const auto first = std::ranges::lower_bound(keys_, start);
        others = {first,
                  std::find_if(first, keys_.end(), [&](std::int64_t key) { return key >= start + side_; })};
      }
      for (const std::int64_t& key : others) {
        const std::int64_t apart = std::abs(key - start - x);
        if (std::min(apart, side_ - apart) <= reach) join_if_friends(cell, &key - keys_.data());
      }
    }
  }

  double link_;
  std::int64_t side_;
  std::vector<Member> members_;     // by cell
  std::vector<std::int64_t> keys_;  // rising
  std::vector<std::uint32_t> firsts_, parents_;
};

FoundHalo describe_halo(const Particles& particles, std::span<const std::uint32_t> rows, double box) {
  FoundHalo halo{.particles = std::ssize(rows)};
  const Vec3 anchor = particles.position[rows[0]];
  for (const std::uint32_t row : rows) {
    halo.mass += particles.mass[row];
    halo.position += particles.mass[row] * nearest_image(particles.position[row] - anchor, box);
    halo.velocity += particles.mass[row] * particles.velocity[row];
  }
  halo.position = box * glm::fract((anchor + halo.position / halo.mass) / box);
  halo.velocity /= halo.mass;
  for (const std::uint32_t row : rows) {
    const Vec3 offset = nearest_image(particles.position[row] - halo.position, box);
    const Vec3 motion = particles.velocity[row] - halo.velocity;
    halo.radius += particles.mass[row] * glm::dot(offset, offset);
    halo.dispersion += particles.mass[row] * glm::dot(motion, motion);
  }
  halo.radius = std::sqrt(halo.radius / halo.mass);
  halo.dispersion = std::sqrt(halo.dispersion / halo.mass / 3);
  return halo;
}

}  // namespace

HaloCatalogue find_halos(const Scene& scene, const Particles& particles, const HaloSearch& search) {
  require_cubic_box(scene, "finding halos needs");
  if (!(search.linking_length >= 0.01 && search.linking_length <= 1))
    throw InputError("the linking length must be from 0.01 to 1 mean spacing, not {:g}",
                     search.linking_length);
  HaloCatalogue found{.halo_of = std::vector<std::int32_t>(particles.size(), -1)};
  std::vector<std::uint32_t> rows;
  double total = 0, linked = 0;
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    total += particles.mass[i];
    if (particles.component[i] == Component::gas || particles.mass[i] == 0) continue;
    linked += particles.mass[i];
    rows.push_back(i);
  }
  if (rows.empty()) return found;

  LinkedCells cells(particles, rows, scene.periodic, search.linking_length / std::cbrt(rows.size()));
  std::vector<std::int64_t> sizes(cells.cells());
  cells.for_each_member([&](std::uint32_t /*row*/, std::uint32_t group) { ++sizes[group]; });
  std::vector<std::int32_t> places(sizes.size(), -1);
  std::vector<std::pair<FoundHalo, std::vector<std::uint32_t>>> groups;
  cells.for_each_member([&](std::uint32_t row, std::uint32_t group) {
    if (sizes[group] < search.least_particles) return;
    if (places[group] < 0) {
      places[group] = static_cast<std::int32_t>(groups.size());
      groups.emplace_back();
    }
    groups[places[group]].second.push_back(row);
  });
  for (auto& [halo, members] : groups) halo = describe_halo(particles, members, scene.periodic);
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.first.mass; });
  for (const auto& [halo, members] : groups) {
    for (const std::uint32_t row : members)
      found.halo_of[row] = static_cast<std::int32_t>(found.halos.size());
    found.halos.emplace_back(halo).mass *= total / linked;
  }
  return found;
}

}  // namespace sombrero
