#pragma once

#include <span>
#include <string>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// A fixed field that a program supplies, in the scene's units. It is asked about many positions at once, on
/// the thread that runs the simulation, which is left whole if it throws.
class ExternalField {
 public:
  virtual ~ExternalField() = default;

  /// One for each position.
  [[nodiscard]] virtual std::vector<Vec3> accelerations(std::span<const Vec3> positions,
                                                        double time) const = 0;
  /// One for each position; or none, and energies then leave the field out.
  [[nodiscard]] virtual std::vector<double> potentials(std::span<const Vec3> /*positions*/,
                                                       double /*time*/) const {
    return {};
  }
  /// No file can hold the field, so a saved run keeps this, to say what it lacks.
  [[nodiscard]] virtual std::string name() const = 0;
};

}  // namespace sombrero
