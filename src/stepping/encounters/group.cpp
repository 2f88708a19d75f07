#include "stepping/encounters/group.h"

namespace sombrero::encounters {

double Group::mass() const {
  double total = 0;
  for (const EncounterBody* const member : members()) total += member->mass;
  return total;
}

// The sums are about the first member, so that they lose no digits far from the origin.
Group::Centre Group::centre_of_mass() const {
  const EncounterBody& first = *members_[0];
  const double total = mass();
  Centre shift;
  for (const EncounterBody* const member : members().subspan(1)) {
    const double share = total > 0 ? member->mass / total : 0;
    shift.position += share * (member->position - first.position);
    shift.velocity += share * (member->velocity - first.velocity);
  }
  return {first.position + shift.position, first.velocity + shift.velocity};
}

Group::Centre Group::centre() {
  const Centre found = centre_of_mass();
  release({-found.position, -found.velocity});
  if (count_ == 1) return found;
  // What is left is the centre's rounding error, which may not be small beside a tight binary.
  const Centre rest = centre_of_mass();
  release({-rest.position, -rest.velocity});
  return found;
}

void Group::release(const Centre& centre) {
  for (EncounterBody* const member : members()) {
    member->position += centre.position;
    member->velocity += centre.velocity;
  }
}

double Group::extent() const {
  double largest = 0;
  for (std::size_t i = 1; i < count_; ++i) {
    for (std::size_t j = 0; j < i; ++j)
      largest = std::max(largest, glm::distance(members_[i]->position, members_[j]->position));
  }
  return largest;
}

double Group::apocentre() const {
  return count_ == 2 ? RelativeOrbit(*members_[0], *members_[1]).apocentre() : HUGE_VAL;
}

double Group::expected_size() const {
  constexpr double kMaxGrowth = 10;  // so that a wide orbit is regularised near its pericentre
  const double farthest = apocentre();
  return std::isfinite(farthest) ? std::min(farthest, kMaxGrowth * extent()) : extent();
}

double Group::expansion_speed(double size) const {
  if (count_ == 2) {
    const RelativeOrbit orbit(*members_[0], *members_[1]);
    return std::sqrt(orbit.mass * (2 / size + std::max(-orbit.inverse_axis(), 0.0)));
  }
  // A member can be ejected at about the orbital speed of any pair, or go on at its own.
  double largest = 2 * mass() / size;
  for (std::size_t i = 1; i < count_; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const RelativeOrbit orbit(*members_[i], *members_[j]);
      if (orbit.mass > 0) largest = std::max(largest, orbit.mass * std::abs(orbit.inverse_axis()));
    }
  }
  return std::sqrt(largest);
}

double Group::merge(std::size_t first, std::size_t second) {
  const auto rank = [&](std::size_t i) {
    return std::tuple(members_[i]->is_black_hole, members_[i]->mass, -std::int64_t{members_[i]->row});
  };
  if (rank(first) < rank(second)) std::swap(first, second);
  EncounterBody &kept = *members_[first], &lost = *members_[second];
  const auto pair_energy = [](const EncounterBody& a, const EncounterBody& b) {
    const Vec3 offset = a.position - b.position;
    const double r2 = glm::dot(offset, offset) + (square(a.softening) + square(b.softening)) / 2;
    return r2 > 0 ? -a.mass * b.mass / std::sqrt(r2) : 0;
  };
  const auto energy_with_others = [&](const EncounterBody& body) {
    double sum = 0;
    for (const EncounterBody* const other : members())
      sum += other == &kept || other == &lost ? 0 : pair_energy(body, *other);
    return sum;
  };
  const RelativeOrbit orbit(kept, lost);
  const double reduced_mass = orbit.mass > 0 ? kept.mass * lost.mass / orbit.mass : 0;
  const double before = reduced_mass * glm::dot(orbit.v, orbit.v) / 2 + pair_energy(kept, lost) +
                        energy_with_others(kept) + energy_with_others(lost);

  const Centre joint = Group{&kept, &lost}.centre_of_mass();
  kept.position = joint.position;
  kept.velocity = joint.velocity;
  kept.mass = orbit.mass;
  if (!kept.is_black_hole) kept.radius = std::cbrt(std::pow(kept.radius, 3) + std::pow(lost.radius, 3));
  kept.inverse_reach = std::min(kept.inverse_reach, lost.inverse_reach);
  kept.meets_samples = kept.meets_samples || lost.meets_samples;
  lost.mass = 0;
  lost.absorbed_by = kept.row;
  members_[second] = members_[--count_];
  return energy_with_others(kept) - before;
}

void advance_group(Group& group, GroupStep& step, Progress& progress) {
  for (bool is_first = true; group.size() > 1 && step.time != step.length; is_first = false) {
    if (!is_first) progress.report(progress.fraction());
    if (!advance_averaged_binary(group, step)) advance_regularised(group, step);
  }
}

}  // namespace sombrero::encounters
