#pragma once

#include "sombrero/core/particles.h"

namespace sombrero {

/// New values for whole columns, in the scene's units, with one for each particle. A column that is empty or
/// not listed stays as it is.
struct ParticleEdits {
  std::span<const Vec3> position = {}, velocity = {};
  std::span<const double> mass = {};
  std::map<std::string, std::span<const double>, std::less<>> optional_columns = {};

  [[nodiscard]] bool has_only_velocities() const {
    return position.empty() && mass.empty() && optional_columns.empty();
  }
  /// Copies the new values into these particles.
  void apply_to(Particles& particles) const;
};

}  // namespace sombrero
