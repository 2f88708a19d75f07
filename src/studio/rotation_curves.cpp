#include "sombrero/studio/rotation_curves.h"

#include "sombrero/engine/structure.h"

namespace sombrero::studio {

RotationCurves measure_rotation(Simulation& simulation, std::size_t galaxy, const RotationCurves* last) {
  constexpr int kRadii = 20;
  const Snapshot now = simulation.snapshot();
  const GalaxyStructure structure(simulation.scene(), now, galaxy);
  RotationCurves curves{galaxy};
  if (last != nullptr && last->galaxy == galaxy) {
    curves.radii = last->radii;
  } else {
    const double outer = 5 * std::max(structure.visible_radius(), *simulation.scene().softening);
    for (int k = 0; k <= kRadii; ++k)
      curves.radii.push_back(outer * std::pow(static_cast<double>(k) / kRadii, 1.5));
  }
  curves.speeds = structure.rotation_curves(curves.radii);
  return curves;
}

}  // namespace sombrero::studio
