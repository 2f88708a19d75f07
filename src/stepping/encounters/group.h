#pragma once

// A group is a few bodies so close together that the others see them as one point. Its internal motion is
// integrated by itself, under the tide of its nearest neighbours, which receive the reaction as impulses.

#include <array>
#include <span>

#include "gravity/direct/changeover.h"
#include "sombrero/core/progress.h"
#include "stepping/encounters/encounter_body.h"

namespace sombrero::encounters {

/// Between centre() and release(), its members' positions and velocities are relative to their centre of
/// mass.
class Group {
 public:
  static constexpr std::size_t kMaxMembers = 5;

  struct Centre {
    Vec3 position{0};
    Vec3 velocity{0};
  };

  Group() = default;
  Group(std::initializer_list<EncounterBody*> members) {
    for (EncounterBody* const member : members) add(member);
  }
  void add(EncounterBody* member) { members_[count_++] = member; }

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::span<EncounterBody* const> members() const { return {members_.data(), count_}; }
  [[nodiscard]] EncounterBody& operator[](std::size_t i) const { return *members_[i]; }

  [[nodiscard]] double mass() const;
  [[nodiscard]] Centre centre_of_mass() const;
  Centre centre();
  void release(const Centre& centre);

  /// The largest distance between two members.
  [[nodiscard]] double extent() const;
  /// Of a bound pair. It is infinite for any other group.
  [[nodiscard]] double apocentre() const;
  /// The size that the group may soon reach, which decides whether it is isolated.
  [[nodiscard]] double expected_size() const;
  /// A bound on the speed at which it can grow, once it has this size.
  [[nodiscard]] double expansion_speed(double size) const;

  /// Merges two members into the black hole or the heavier one, which keeps their mass and momentum, and
  /// their volume unless it is a black hole. Returns the change of the energy.
  double merge(std::size_t first, std::size_t second);

 private:
  std::array<EncounterBody*, kMaxMembers> members_{};
  std::size_t count_ = 0;
};

/// The motion of one body relative to another.
struct RelativeOrbit {
  Vec3 x, v;
  double mass;

  RelativeOrbit(const EncounterBody& first, const EncounterBody& second)
      : x(first.position - second.position),
        v(first.velocity - second.velocity),
        mass(first.mass + second.mass) {}

  /// The inverse of the semi-major axis, which is positive if the pair is bound.
  [[nodiscard]] double inverse_axis() const { return 2 / glm::length(x) - glm::dot(v, v) / mass; }
  [[nodiscard]] double semi_latus_rectum() const {
    const Vec3 h = glm::cross(x, v);
    return glm::dot(h, h) / mass;
  }
  [[nodiscard]] double eccentricity() const {
    return std::sqrt(std::max(1 - semi_latus_rectum() * inverse_axis(), 0.0));
  }
  [[nodiscard]] double pericentre() const { return semi_latus_rectum() / (1 + eccentricity()); }
  [[nodiscard]] double apocentre() const {
    const double inverse = inverse_axis();
    return inverse > 0 ? (1 + eccentricity()) / inverse : HUGE_VAL;
  }
};

/// A neighbour of a group, during one step of the group's centre.
struct Perturber {
  std::array<Vec3, 4> path;  // the coefficients of its offset from the centre, by powers of the time
  double mass = 0;
  double inverse_reach = 0;
  bool is_sample = false;
  std::uint32_t slot = 0;
  // What the group does to it by the end of the step, beyond what a point would.
  Vec3 position_change{0};
  Vec3 velocity_change{0};

  [[nodiscard]] Vec3 offset_at(double t) const {
    return path[0] + t * (path[1] + t * (path[2] + t * path[3]));
  }
};

/// One step of a group's centre.
struct GroupStep {
  const Rules& rules;
  double length;
  std::span<Perturber> perturbers = {};
  double strain_per_volume = 0;  // the strain, divided by the cube of the group's size
  double time = 0;               // that the members have reached, since the step began
  double work = 0;               // the energy that relativity and mergers have added

  /// Sets the members' tidal accelerations about their centre of mass, when they are at these positions at
  /// that time. Calls react(p, acceleration) with what their extent adds to perturber p's acceleration.
  template <class React>
  void find_tides(const Group& group, const Vec3* positions, double when, Vec3* tides, React&& react) const {
    std::fill_n(tides, group.size(), Vec3(0));
    if (perturbers.empty()) return;
    Vec3 total(0);
    for (std::size_t p = 0; p < perturbers.size(); ++p) {
      const Perturber& other = perturbers[p];
      const Vec3 offset = other.offset_at(when);
      const Vec3 at_centre = changeover::near_acceleration(offset, other.inverse_reach);
      Vec3 reaction(0);
      for (std::size_t i = 0; i < group.size(); ++i) {
        if (other.is_sample && !group[i].meets_samples) continue;
        const Vec3 excess =
            changeover::near_acceleration(offset - positions[i], other.inverse_reach) - at_centre;
        tides[i] += other.mass * excess;
        reaction -= group[i].mass * excess;
      }
      total -= other.mass * reaction;
      react(p, reaction);
    }
    const Vec3 mean = total / group.mass();
    for (std::size_t i = 0; i < group.size(); ++i) tides[i] -= mean;
  }
};

/// Advances a centred group to the end of the step. Members that touch are merged.
void advance_group(Group& group, GroupStep& step, Progress& progress);

// Each of these two advances a group for part of the step. The first returns false, and does nothing, unless
// the group is a binary whose perturbations can be averaged.
bool advance_averaged_binary(Group& group, GroupStep& step);
void advance_regularised(Group& group, GroupStep& step);

}  // namespace sombrero::encounters
