#pragma once

#include <array>

#include "scene/frame.h"

namespace sombrero::gas {

/// Radiative cooling of optically thin gas of solar metallicity, in the frame's units.
class Cooling {
 public:
  /// The scene must be in galactic or gadget units.
  Cooling(const Scene& scene, const Frame& frame, double mass_unit);

  /// The thermal energy after `duration` at constant density. It never falls below that of gas.temperature.
  [[nodiscard]] float cooled(float energy, float density, float duration) const {
    return energy <= floor_ ? floor_ : integrate(energy, density, duration);
  }

 private:
  /// From this energy up to the next piece's, du/dt = -rate density (u / energy)^slope.
  struct Piece {
    double energy, rate, slope;
  };

  [[nodiscard]] float integrate(double energy, double density, double duration) const;

  std::array<Piece, 6> pieces_{};
  float floor_;
};

}  // namespace sombrero::gas
