#pragma once

#include <span>
#include <string>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// An external field that a program supplies, in the scene's units. It is evaluated at many positions at
/// once, on the thread that runs the simulation. If it throws, the simulation's state stays valid.
class ExternalField {
 public:
  virtual ~ExternalField() = default;

  /// One acceleration for each position.
  [[nodiscard]] virtual std::vector<Vec3> accelerations(std::span<const Vec3> positions,
                                                        double time) const = 0;
  /// One potential for each position. If it returns none, the energies leave the field out.
  [[nodiscard]] virtual std::vector<double> potentials(std::span<const Vec3> /*positions*/,
                                                       double /*time*/) const {
    return {};
  }
  /// No file can hold the field, so a saved run stores this name to report what is missing.
  [[nodiscard]] virtual std::string name() const = 0;
};

}  // namespace sombrero
