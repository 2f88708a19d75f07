#include "modules/cooling/cooling.h"

#include "scene/gas_scale.h"

namespace sombrero::gas {
namespace {

/// Kelvins, and erg cm^3 / s. Above 10^4 K they follow the outline of the curve in collisional equilibrium
/// (Sutherland and Dopita 1993): the peaks of hydrogen and the metals, and then free-free emission. Below,
/// only carbon's fine-structure lines remain (Dalgarno and McCray 1972).
constexpr std::array<glm::dvec2, formulas::kCoolingPieces + 1> kCoolingCurve = {{{10, 1e-29},
                                                                                 {1e4, 1e-25},
                                                                                 {1.8e4, 1.5e-22},
                                                                                 {2e5, 1e-21},
                                                                                 {6e5, 1.5e-22},
                                                                                 {2e7, 2.5e-23},
                                                                                 {1e9, 1e-22}}};

}  // namespace

Cooling::Cooling(const Scene& scene, const Frame& frame, double mass_unit) {
  constexpr double kAtomsPerGram = 0.76 / 1.6726e-24;
  constexpr double kMegayear = 3.15576e13;  // s
  const auto energy_at = [&](double kelvins) {
    return pressure_over_density_at(kelvins) / (scene.gas.gamma - 1) / square(frame.speed);
  };
  const double atoms = atoms_in_unit_density(scene) * mass_unit / std::pow(frame.length, scene.axes());
  const double seconds = frame.time * megayears_in_unit(scene.units) * kMegayear;
  for (std::size_t k = 0; k < curve_.energies.size(); ++k) {
    const glm::dvec2& low = kCoolingCurve[k];
    const glm::dvec2& high = kCoolingCurve[k + 1];
    curve_.energies[k] = energy_at(low.x);
    curve_.rates[k] = low.y * atoms * kAtomsPerGram * seconds / square(1e5 * frame.speed);
    curve_.slopes[k] = std::log(high.y / low.y) / std::log(energy_at(high.x) / energy_at(low.x));
  }
  // It is rounded as the particles' energies are, so that those which have reached it compare equal.
  curve_.least_energy = static_cast<float>(default_thermal_energy(scene).value_or(0) / square(frame.speed));
}

}  // namespace sombrero::gas
