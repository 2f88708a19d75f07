#pragma once

// The particle-particle particle-tree scheme (Oshino, Funato and Makino 2011; Wang et al. 2020). Each pair's
// force is split at a changeover. The far parts come from a method's solver, as the kicks of a leapfrog with
// one step for all. Its drifts include the near parts, under which the bodies fall into many small,
// independent subsystems.

#include "gravity/methods.h"
#include "stepping/encounters/hermite_system.h"
#include "stepping/encounters/near_pairs.h"

namespace sombrero::encounters {

/// The longest step between kicks, and the bodies' reach, for a system as it is now.
struct SplitScales {
  SplitScales(std::span<const EncounterBody> bodies, double accuracy);

  /// It is larger for a heavy body, whose far force must also change little in a step.
  [[nodiscard]] double reach_of(double mass) const;

  double step = 0;
  double least_reach = 0;
  double mass_at_least_reach = 0;
};

class SplitSystem {
 public:
  /// The solver is `method`'s, with the accuracy that `settings` gives.
  SplitSystem(const MethodDescriptor& method, ForceSetup settings);

  /// As HermiteSystem::evolve(), without hosts. The real bodies must have their reaches.
  double evolve(const HermiteSystem::Task& task, const Rules& rules, double longest_step, Progress& progress,
                const std::function<void(double fraction)>& after_step);
  /// As exact_gravity(), but the far parts are the solver's.
  std::vector<glm::dvec4> gravity(std::span<EncounterBody> bodies, Progress& progress);

 private:
  /// Disjoint sets of bodies. Once listed, each is a chain from its lowest index, through `next`.
  struct Chains {
    std::vector<std::uint32_t> parent, next;

    void reset(std::size_t count);
    std::uint32_t root_of(std::uint32_t i);
    void join(std::uint32_t i, std::uint32_t j);
    void list();
  };
  /// To the solver, bodies that are much closer together than their reach are one point. In float32, the
  /// force between them would drown the far forces.
  struct Point {
    Vec3 position, velocity;
    double mass, inverse_reach;
    double speed_of_members;  // zero unless one may leave
    std::uint32_t first_body;
  };
  struct Worker {
    HermiteSystem system;
    std::vector<EncounterBody> bodies;
    std::vector<std::uint32_t> indices;
  };
  struct Outcome {
    double work = 0;
    std::vector<IndexPair> joined;
  };

  Group::Centre begin(std::span<EncounterBody> bodies, std::size_t samples);
  void make_points();
  void find_far_forces(double step, Progress& progress);
  void solve(Progress& progress);
  double drift(double step, const Rules& rules, Progress& progress);
  void drift_subsystem(std::uint32_t root, double step, const Rules& rules, Outcome& outcome,
                       Progress& progress);
  [[nodiscard]] bool are_joined(const EncounterBody& first, const EncounterBody& second) const;

  const MethodDescriptor& method_;
  ForceSetup settings_;
  std::unique_ptr<cpu::Solver> solver_;
  std::span<EncounterBody> bodies_, real_;  // relative to a centre that moves with them
  double least_reach_ = 0;
  double length_unit_ = 1, mass_unit_ = 1;  // of the solver

  std::vector<IndexPair> joined_;  // the bodies that share a point
  Chains chains_;
  std::vector<Point> points_;
  std::vector<std::uint32_t> point_of_;
  std::vector<IndexPair> links_;  // the points that may have a near force before the next kick
  std::vector<glm::dvec4> far_;   // by point: the acceleration, and the potential of all other points
  BigVector<Record> records_, forces_, spheres_;
  NearPairs search_;
  std::vector<Worker> workers_;  // one for each thread
};

}  // namespace sombrero::encounters
