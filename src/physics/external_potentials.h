#pragma once

#include <memory>

#include "physics/potential.h"
#include "sombrero/core/frame.h"

namespace sombrero {

/// All the potentials of a scene, beside the particles' own. Positions, times and results are in the frame's
/// units, which by default are the scene's. The halos must outlive it.
struct ExternalPotentials {
  /// A potential that moves with a body of its own, and feels the reaction to its pull. In a simulation's
  /// arrays those bodies follow the particles, in this order.
  struct Carried {
    std::unique_ptr<Potential> potential;
    double mass;
    Vec3 centre;
    float compactness = 0;  // as RigidHalo has it
    double softening = 0;   // with which it feels the fixed potentials
  };

  ExternalPotentials(const Scene& scene, std::span<const RigidHalo> halos, const Frame& frame = Frame(),
                     double core = 0);

  [[nodiscard]] bool empty() const { return fixed.empty() && carried.empty(); }
  /// The acceleration, and in w the potential, for a body with that softening.
  [[nodiscard]] glm::dvec4 at(const Vec3& position, double time, double softening = 0) const;
  /// The same for many. Only this thread is used for a scene's external field. If `carriers` are given, they
  /// place the carried potentials.
  [[nodiscard]] std::vector<glm::dvec4> at_each(std::span<const Vec3> positions, double time,
                                                BodySoftenings softenings = {},
                                                std::span<const Record> carriers = {}) const;
  /// How much the fixed potentials grow at each position, from one time to another that is close to it.
  [[nodiscard]] std::vector<double> changes_at(std::span<const Vec3> positions, double from, double to,
                                               BodySoftenings softenings = {}) const;
  /// The longest step that cannot jump over a density cusp. The force gives no warning of one, since it may
  /// stay constant up to the centre and then reverse.
  [[nodiscard]] double step_near_cusps(const Vec3& position, const Vec3& velocity, double softening) const;
  /// The potential energy of the carriers: in the fixed potentials, and in each other's.
  [[nodiscard]] double energy_of_carriers(double time) const;

  std::vector<std::unique_ptr<Potential>> fixed;  // centred on the frame's origin, and never periodic
  std::vector<Carried> carried;
  std::vector<Vec3> cusps;  // where the fixed potentials have them, or may have
  double period;            // 0 in open space
  double least_core;        // of a density cusp, for bodies with less softening than that
};

/// The `least_core` of a run, in its frame's units. A body that rests on a cusp and is then pushed would
/// oscillate infinitely fast, and so would one that friction has brought there. Other bodies only fly
/// through.
inline double least_core_for(bool can_be_pushed) { return can_be_pushed ? 1e-3 : 1e-6; }

/// What a kind of potential is made from.
struct PotentialInput {
  const Scene& scene;
  std::span<const RigidHalo> halos;  // in the scene's units
  const Frame& frame;
};

}  // namespace sombrero
