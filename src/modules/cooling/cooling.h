#pragma once

#include "modules/cooling/cooling_formulas.glsl.h"
#include "scene/frame.h"

namespace sombrero::gas {

/// Radiative cooling of optically thin gas of solar metallicity, in the frame's units.
class Cooling {
 public:
  /// The scene must be in galactic or gadget units.
  Cooling(const Scene& scene, const Frame& frame, double mass_unit);

  /// The thermal energy after `duration` at constant density. It never falls below that of gas.temperature.
  [[nodiscard]] float cooled(float energy, float density, float duration) const {
    return static_cast<float>(energy <= curve_.least_energy
                                  ? curve_.least_energy
                                  : formulas::cooled_energy(curve_, energy, density, duration));
  }
  [[nodiscard]] const formulas::CoolingCurve& curve() const { return curve_; }

 private:
  formulas::CoolingCurve curve_{};
};

}  // namespace sombrero::gas
