#pragma once

#include <array>

#include "sombrero/core/frame.h"

namespace sombrero::gas {

/// The radiation of thin gas with the Sun's metals, in the frame's units.
class Cooling {
 public:
  /// The scene is in galactic or gadget units.
  Cooling(const Scene& scene, const Frame& frame, double mass_unit);

  /// The thermal energy after that long at one density. It is never below the scene's least.
  [[nodiscard]] float cooled(float energy, float density, float duration) const {
    return energy <= least_ ? least_ : integrate(energy, density, duration);
  }

 private:
  /// From this energy up to the next piece's, du/dt = -rate density (u / energy)^slope.
  struct Piece {
    double energy, rate, slope;
  };

  [[nodiscard]] float integrate(double energy, double density, double duration) const;

  std::array<Piece, 6> pieces_{};
  float least_;
};

}  // namespace sombrero::gas
