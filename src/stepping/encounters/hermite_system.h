#pragma once

// Hermite's scheme on block steps, for nodes that are either single bodies or the centres of groups.
// hermite_system.cpp advances the nodes, grouping.cpp forms and dissolves the groups, and close_samples.cpp
// finds the samples' force on black holes.

#include "gravity/direct/jerk_kernel.h"
#include "physics/hosts/hosts.h"
#include "stepping/block_schedule.h"
#include "stepping/encounters/group.h"

namespace sombrero::encounters {

/// It keeps only memory from one interval to the next, so the result depends on the bodies alone.
class HermiteSystem {
 public:
  struct Task {
    /// Real bodies, and then `samples` particles of a smooth distribution. Those feel only the bodies that
    /// meet samples, and never join a group.
    std::span<EncounterBody> bodies;
    std::size_t samples = 0;
    double start = 0, length = 0;
    const Hosts* hosts = nullptr;  // none of which is free
  };

  /// Advances the bodies, and returns the energy that relativity and mergers have added. after_block() may
  /// call the functions below. If anything throws, the bodies are unusable.
  double evolve(const Task& task, const Rules& rules, Progress& progress,
                const std::function<void()>& after_block = {});

  [[nodiscard]] const BlockSchedule& schedule() const { return schedule_; }
  /// The nodes that have just taken a step, as slots.
  [[nodiscard]] std::span<const std::uint32_t> active() const { return active_; }
  /// Calls visit(body, position) for each body of a node. A slot may be empty.
  template <class Visit>
  void visit_bodies(std::uint32_t slot, Visit&& visit) const {
    for (const EncounterBody* const body : nodes_[slot].group.members())
      visit(*body, table_.position(slot) + body->position);
  }
  [[nodiscard]] std::size_t slots() const { return nodes_.size(); }

 private:
  using Force = cpu::MovingBodies::AccelerationAndJerk;

  struct Forces {
    Force bodies, hosts;
    Force samples;        // their part of `bodies`
    glm::dvec2 power{0};  // of relativity, and its rate of change
  };
  struct CloseSamples {
    std::array<std::uint32_t, 8> slots{};
    Force rest;       // of the other samples
    double time = 0;  // of that force, as a fraction of the interval
    bool is_stale = false;
  };
  struct Node {
    Group group;
    Forces start, end;  // of its step
    double step = 0;    // that it wants next
    double radius = 0;  // of contact
    double mass_for_samples = 0;
    std::optional<CloseSamples> close;
    /// From the last survey: the largest size that a group may have, and the longest step.
    double room = HUGE_VAL, step_limit = HUGE_VAL;
    double next_contact_check = 0;  // as a fraction of the interval
    bool is_new = false;            // so that it has no forces or step yet
  };
  /// What lies around a node, or around some nodes that may become one.
  struct Surroundings {
    double strain_per_volume = 0;
    double time_scale = HUGE_VAL;  // the shortest crossing or free-fall time to a neighbour
    std::uint32_t strongest = EncounterBody::kNobody;  // the neighbour that adds the most strain
    double contact_time = HUGE_VAL;                    // before which it can touch no single body
    std::uint32_t touching = EncounterBody::kNobody;
  };

  // hermite_system.cpp
  void begin(Progress& progress);
  void take_block(Progress& progress);
  void correct(std::uint32_t slot, bool is_final);
  void start_new_nodes(Progress& progress);
  /// With `keeps_samples`, a sum over all the samples stays as it was last computed.
  void compute_forces(std::span<const std::uint32_t> slots, bool keeps_samples, Progress& progress);
  [[nodiscard]] Forces forces_on(std::uint32_t slot, bool keeps_samples) const;
  /// On a node, from a unit mass at another, where one of them is a sample.
  [[nodiscard]] Force near_force(std::uint32_t slot, std::uint32_t other) const;
  void add_relativity(std::uint32_t slot, Forces& forces) const;
  void advance_members(std::uint32_t slot, Progress& progress);
  [[nodiscard]] Perturber perturber_of(std::uint32_t slot, std::uint32_t other) const;

  // close_samples.cpp
  /// Predicts those that the active nodes need.
  void predict_samples();
  [[nodiscard]] Force force_of_samples(std::uint32_t slot) const;
  /// After a step of that node.
  void renew_close_samples(std::uint32_t slot);

  // grouping.cpp
  void place(std::uint32_t slot, Group group);
  Group take_out(std::uint32_t slot);
  void compact();
  void review(std::uint32_t slot);
  void dissolve(std::uint32_t slot);
  void try_to_group(std::uint32_t slot);
  void check_contact(std::uint32_t slot);
  void join(std::span<const std::uint32_t> slots, bool merges);
  /// Leaves the neighbours' slots in `neighbours_`. `size` decides which of them count as perturbers.
  Surroundings survey(std::span<const std::uint32_t> slots, const Group::Centre& centre, double extent,
                      double size, bool sees_samples = true);
  /// Surveys one node, and sets its room and its step limit.
  Surroundings survey(std::uint32_t slot, bool sees_samples = true);
  [[nodiscard]] double room_for(const Group& group, const Vec3& centre, const Surroundings& around) const;
  [[nodiscard]] double strain_from(std::uint32_t other, const Vec3& centre, double mass) const;
  [[nodiscard]] bool can_join(std::uint32_t slot) const;

  [[nodiscard]] bool is_sample(std::uint32_t slot) const { return slot >= samples_.begin; }
  [[nodiscard]] double time() const { return task_.start + schedule_.now() * task_.length; }
  [[nodiscard]] double elapsed(std::uint32_t slot) const {
    return (schedule_.now() - table_.time(slot)) * task_.length;
  }

  Task task_;
  Rules rules_;
  double work_ = 0;
  double largest_radius_ = 0, largest_mass_ = 0, least_acceleration_ = 0;
  std::vector<Node> nodes_;  // by slot, as are the next two
  cpu::MovingBodies table_;
  BlockSchedule schedule_;
  IndexRange real_, samples_;  // the slots in use; some of the first may be empty
  std::vector<std::uint32_t> active_, new_, neighbours_, sample_sources_;
  std::vector<Perturber> perturbers_;
};

/// The hosts' acceleration and jerk on a body at that time.
cpu::MovingBodies::AccelerationAndJerk force_of_hosts(const Hosts& hosts, const Vec3& x, const Vec3& v,
                                                      double time, double softening);

/// The bodies' Newtonian accelerations by each other, and in w their potentials.
std::vector<glm::dvec4> exact_gravity(std::span<const EncounterBody> bodies, Progress& progress);

}  // namespace sombrero::encounters
