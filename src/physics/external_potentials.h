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
  };

  ExternalPotentials(const Scene& scene, std::span<const RigidHalo> halos, const Frame& frame = Frame());

  [[nodiscard]] bool empty() const { return fixed.empty() && carried.empty(); }
  /// The acceleration, and in w the potential.
  [[nodiscard]] glm::dvec4 at(const Vec3& position, double time) const;
  /// The same for many. Only this thread is used for a scene's external field.
  [[nodiscard]] std::vector<glm::dvec4> at_each(std::span<const Vec3> positions, double time) const;
  /// The potentials alone.
  [[nodiscard]] std::vector<double> potentials_at(std::span<const Vec3> positions, double time) const;
  /// The potential energy of the carriers: in the fixed potentials, and in each other's.
  [[nodiscard]] double energy_of_carriers(double time) const;

  std::vector<std::unique_ptr<Potential>> fixed;  // centred on the frame's origin, and never periodic
  std::vector<Carried> carried;
  double period;  // 0 in open space
};

/// What a kind of potential is made from.
struct PotentialInput {
  const Scene& scene;
  std::span<const RigidHalo> halos;  // in the scene's units
  const Frame& frame;
};

}  // namespace sombrero
