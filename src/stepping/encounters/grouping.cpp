// Which bodies form groups. A group exists while its strain (see Rules) is small, and is the smallest set of
// which that is true. Only nodes whose steps end together can join.

#include <bit>

#include "stepping/encounters/hermite_system.h"

namespace sombrero::encounters {
namespace {

constexpr std::uint32_t kNobody = EncounterBody::kNobody;
/// A group forms with this much more room than it needs, so that it does not dissolve at once.
constexpr double kSpareRoom = 1.6;

/// Whether some of the members, but not all, would stay a group by themselves.
bool has_isolated_part(const Group& group, double isolation) {
  for (unsigned chosen = 3; group.size() > 2 && chosen + 1 < 1U << group.size(); ++chosen) {
    if (std::has_single_bit(chosen)) continue;
    Group part, rest;
    for (std::size_t i = 0; i < group.size(); ++i) ((chosen >> i & 1U) != 0 ? part : rest).add(&group[i]);
    // More than two members have no apocentre, and twice their extent stands for it.
    const double size = part.size() == 2 ? part.apocentre() : 2 * part.extent(), mass = part.mass();
    const Vec3 centre = part.centre_of_mass().position;
    double strain = 0;
    for (const EncounterBody* const other : rest.members()) {
      const double ratio = 1.2 * kSpareRoom * isolation * size / glm::distance(other->position, centre);
      strain += (1 + other->mass / mass) * ratio * ratio * ratio;
    }
    if (strain < 1) return true;
  }
  return false;
}

}  // namespace

void HermiteSystem::place(std::uint32_t slot, Group group) {
  Node& node = nodes_[slot] = {.group = group, .is_new = true};
  const Group::Centre centre = node.group.centre();
  double inverse_reach = HUGE_VAL;
  for (const EncounterBody* const body : group.members()) {
    inverse_reach = std::min(inverse_reach, body->inverse_reach);
    if (body->meets_samples) node.mass_for_samples += body->mass;
  }
  if (is_sample(slot)) {
    table_.set_source(slot, group.mass(), 0, rules_.inverse_sample_reach);
  } else {
    table_.set_source(slot, group.mass(), group[0].softening, inverse_reach);
    real_.end = std::max<std::size_t>(real_.end, slot + 1);
    if (group.size() == 1) node.radius = rules_.contact_radius(group[0]);
    largest_radius_ = std::max(largest_radius_, node.radius);
    largest_mass_ = std::max(largest_mass_, group.mass());
  }
  table_.set_motion(slot, schedule_.now(), {centre.position, centre.velocity});
  new_.push_back(slot);
}

Group HermiteSystem::take_out(std::uint32_t slot) {
  Group group = std::exchange(nodes_[slot], {}).group;
  group.release({table_.position(slot), table_.velocity(slot)});
  table_.clear(slot);
  return group;
}

// Only at the start, when no node has more than a position and a velocity.
void HermiteSystem::compact() {
  for (std::uint32_t slot = 0;; ++slot) {
    while (real_.end > 0 && nodes_[real_.end - 1].group.empty()) --real_.end;
    if (slot >= real_.end) return;
    if (!nodes_[slot].group.empty()) continue;
    const std::size_t last = real_.end - 1;
    table_.set_source(slot, table_.mass(last), nodes_[last].group[0].softening, table_.inverse_reach(last));
    table_.set_motion(slot, 0, table_.motion(last));
    nodes_[slot] = std::exchange(nodes_[last], {});
    table_.clear(last);
  }
}

bool HermiteSystem::can_join(std::uint32_t slot) const {
  const Group& group = nodes_[slot].group;
  return !is_sample(slot) && group.size() == 1 && group[0].softening == 0 &&
         (nodes_[slot].is_new || schedule_.is_active(slot));
}

void HermiteSystem::review(std::uint32_t slot) {
  // A search for neighbours costs half as much as a force, and steps are short beside any approach.
  constexpr int kLevelsBetweenSearches = 3;
  const Node& node = nodes_[slot];
  if (node.group.empty() || node.is_new || is_sample(slot)) return;
  // A merger may have left one member, whose radius the node does not know.
  const bool has_merged = node.group.size() == 1 && node.radius != rules_.contact_radius(node.group[0]);
  if (node.group.size() > 1 || has_merged) {
    if (has_merged || node.group.extent() > node.room || has_isolated_part(node.group, rules_.isolation()))
      dissolve(slot);
    return;
  }
  if (largest_radius_ > 0 && schedule_.now() >= node.next_contact_check) check_contact(slot);
  if (schedule_.level_of(slot) - schedule_.shallowest_active() >= kLevelsBetweenSearches && can_join(slot))
    try_to_group(slot);
}

void HermiteSystem::dissolve(std::uint32_t slot) {
  const Group group = take_out(slot);
  std::array<std::uint32_t, Group::kMaxMembers> slots{slot};
  for (std::uint32_t k = 0, free = 0; k < group.size(); ++k) {
    while (k > 0 && !nodes_[free].group.empty()) ++free;
    if (k > 0) slots[k] = free;
    group[k].step = 0;
    place(slots[k], {&group[k]});
  }
  for (const std::uint32_t one : std::span(slots).first(group.size())) {
    if (can_join(one)) try_to_group(one);
  }
}

void HermiteSystem::join(std::span<const std::uint32_t> slots, bool merges) {
  Group group;
  for (const std::uint32_t slot : slots) group.add(&take_out(slot)[0]);
  if (merges) work_ += group.merge(0, 1);
  group[0].step = 0;
  place(*std::ranges::min_element(slots), group);
}

// The set grows by its strongest perturber, until it is isolated.
void HermiteSystem::try_to_group(std::uint32_t slot) {
  const Vec3 position = table_.position(slot);
  const double nearest = table_.nearest_distance(position, real_, 0);
  if (nearest * table_.inverse_reach(slot) > changeover::kInner || !std::isfinite(nearest)) return;
  neighbours_.clear();
  table_.select({.position = position, .radius = rules_.isolation() * nearest, .most = Group::kMaxMembers},
                real_, neighbours_);
  if (neighbours_.size() > Group::kMaxMembers) return;
  std::erase(neighbours_, slot);
  std::uint32_t next = std::ranges::min(
      neighbours_, {}, [&](std::uint32_t other) { return glm::distance(table_.position(other), position); });

  // These copies are relative to the first body.
  std::array<std::uint32_t, Group::kMaxMembers> slots{slot};
  std::array<EncounterBody, Group::kMaxMembers> copies{nodes_[slot].group[0]};
  Group trial{copies.data()};
  while (trial.size() < Group::kMaxMembers && next != kNobody && can_join(next)) {
    EncounterBody& copy = copies[trial.size()] = nodes_[next].group[0];
    copy.position = table_.position(next) - position;
    copy.velocity = table_.velocity(next) - table_.velocity(slot);
    if (copy.position == Vec3(0)) return;  // coincident bodies exert no force on each other
    slots[trial.size()] = next;
    trial.add(&copy);
    if (trial.mass() == 0) return;
    const std::span<const std::uint32_t> members = std::span(slots).first(trial.size());
    const Group::Centre offset = trial.centre_of_mass();
    const Vec3 centre = position + offset.position;
    const Surroundings around =
        survey(members, {centre, table_.velocity(slot) + offset.velocity}, trial.extent(), 0);
    if (kSpareRoom * trial.expected_size() < room_for(trial, centre, around)) {
      if (!has_isolated_part(trial, rules_.isolation())) join(members, false);
      return;
    }
    next = around.strongest;
  }
}

void HermiteSystem::check_contact(std::uint32_t slot) {
  const Surroundings around = survey(slot, false);
  Node& node = nodes_[slot];
  node.step = std::min(node.step, node.step_limit);
  node.next_contact_check = schedule_.now() + 0.5 * around.contact_time / std::abs(task_.length);
  if (around.touching != kNobody && (nodes_[around.touching].is_new || schedule_.is_active(around.touching)))
    join(std::array{slot, around.touching}, true);
}

double HermiteSystem::strain_from(std::uint32_t other, const Vec3& centre, double mass) const {
  const double distance = glm::distance(table_.position(other), centre);
  return (1 + table_.mass(other) / mass) / (distance * distance * distance);
}

HermiteSystem::Surroundings HermiteSystem::survey(std::span<const std::uint32_t> slots,
                                                  const Group::Centre& centre, double extent, double size,
                                                  bool sees_samples) {
  const Node& first = nodes_[slots[0]];
  double mass = 0;
  bool meets_samples = false;
  for (const std::uint32_t slot : slots) {
    mass += table_.mass(slot);
    meets_samples = meets_samples || nodes_[slot].mass_for_samples > 0;
  }
  neighbours_.clear();
  const auto add_neighbours = [&](IndexRange range) {
    // A heavy or fast body can matter more than the nearest.
    const double nearest = table_.nearest_distance(centre.position, range, extent);
    const double radius = std::isfinite(nearest) ? 1.5 * nearest : 2 * extent;
    const double volume =
        std::max(size * size * size / rules_.negligible_strain(), radius * radius * radius / 4);
    table_.select({centre.position, centre.velocity, std::max(radius, 2 * (first.radius + largest_radius_)),
                   4 * std::abs(first.is_new ? task_.length / 8 : schedule_.step_of(slots[0])),
                   volume / std::max(mass, 1e-3 * largest_mass_), mass},
                  range, neighbours_);
  };
  if (is_sample(slots[0])) {
    neighbours_ = sample_sources_;
  } else {
    add_neighbours(real_);
    if (sees_samples && meets_samples && task_.samples > 0) add_neighbours(samples_);
  }
  std::erase_if(neighbours_, [&](std::uint32_t other) {
    return nodes_[other].group.empty() || std::ranges::find(slots, other) != slots.end();
  });

  Surroundings around;
  double greatest = 0, fastest2 = 0;  // of the strains, and of the inverse time scales
  const bool can_touch =
      largest_radius_ > 0 && slots.size() == 1 && first.group.size() == 1 && !is_sample(slots[0]);
  for (const std::uint32_t other : neighbours_) {
    const Vec3 offset = table_.position(other) - centre.position,
               velocity = table_.velocity(other) - centre.velocity;
    const Node& its = nodes_[other];
    const double r2 = glm::dot(offset, offset), r = std::sqrt(r2), total = mass + table_.mass(other);
    const double softened2 = r2 + square(first.group[0].softening) / 2;
    if (softened2 == 0 && !can_touch) continue;
    const double speed2 = glm::dot(velocity, velocity) + total / std::sqrt(softened2),
                 strain = total / (r2 * r);
    if (softened2 > 0) fastest2 = std::max(fastest2, speed2 / softened2);
    around.strain_per_volume += strain / mass;
    if (strain > greatest) std::tie(greatest, around.strongest) = std::pair(strain, other);

    const double contact = first.radius + its.radius;
    if (!can_touch || contact == 0 || its.group.size() > 1 || is_sample(other)) continue;
    if (r < contact) around.touching = other;
    // Bodies overlap by at most this fraction before they merge, and a shallower graze can be missed.
    constexpr double kOverlap = 0.01;
    around.contact_time =
        std::min(around.contact_time, std::max(r - contact, kOverlap * contact) / std::sqrt(speed2));
  }
  around.time_scale = 1 / std::sqrt(fastest2);
  return around;
}

HermiteSystem::Surroundings HermiteSystem::survey(std::uint32_t slot, bool sees_samples) {
  Node& node = nodes_[slot];
  const Vec3 centre = table_.position(slot);
  const bool is_single = node.group.size() == 1;
  Surroundings around = survey({&slot, 1}, {centre, table_.velocity(slot)}, 0,
                               is_single ? 0 : node.group.expected_size(), sees_samples);
  if (is_single) {
    // Farther neighbours have not been seen.
    if (largest_radius_ > 0) around.contact_time = std::min(around.contact_time, around.time_scale);
    node.step_limit = around.contact_time / 2;
    return around;
  }
  node.room = room_for(node.group, centre, around);
  // No neighbour, not even a massless one, may arrive within a step, and no member may leave.
  node.step_limit = 2 * std::sqrt(rules_.accuracy) * around.time_scale;
  if (node.group.apocentre() > node.room)
    node.step_limit = std::min(node.step_limit, node.room / node.group.expansion_speed(node.room));
  // Nor may one go far beyond where the rest are a group by themselves, which is much quicker to follow.
  if (const double extent = node.group.extent(); node.group.size() > 2)
    node.step_limit =
        std::min(node.step_limit, 4 * rules_.isolation() * extent / node.group.expansion_speed(extent));
  return around;
}

double HermiteSystem::room_for(const Group& group, const Vec3& centre, const Surroundings& around) const {
  double room = 1 / (rules_.isolation() * std::cbrt(around.strain_per_volume));
  // Between members there must be no far force.
  for (const EncounterBody* const body : group.members())
    room = std::min(room, changeover::kInner / body->inverse_reach);
  if (task_.hosts == nullptr) return room;
  // The hosts act only on the centre, so their tide must be negligible.
  const Vec3 shift(1e-6 * (glm::length(centre) + 1e-3));
  const double tide = glm::distance(Vec3(task_.hosts->at(centre + shift, time())),
                                    Vec3(task_.hosts->at(centre - shift, time()))) /
                      glm::length(2.0 * shift);
  return std::min(room, std::cbrt(rules_.negligible_strain() * group.mass() / tide));
}

}  // namespace sombrero::encounters
