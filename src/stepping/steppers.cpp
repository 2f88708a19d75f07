// The table of steppers.

#include "stepping/equal_steps.h"
#include "stepping/gas_steps.h"
#include "stepping/hermite.h"
#include "stepping/individual_steps.h"

namespace sombrero {

bool allows_individual_steps(const Scene& scene) {
  return scene.uses_leapfrog() && scene.method != Method::blur_classic && scene.method != Method::central;
}

const StepperKind& stepper_for(const Scene& scene, Device device) {
  static constexpr StepperKind kFixed{"fixed", make_equal_steps, false};
  static constexpr StepperKind kShared{"shared", make_shared_steps, false};
  static constexpr StepperKind kIndividual{"individual", make_individual_steps, true};
  static constexpr StepperKind kFixedHermite{"fixed", make_hermite, true};
  static constexpr StepperKind kHermite{"individual", make_hermite, true};
  static constexpr StepperKind kFixedGas{"fixed", make_gas_steps, false};
  static constexpr StepperKind kGas{"individual", make_gas_steps, false};
  if (scene.gas.flows()) return scene.stepping == Stepping::fixed ? kFixedGas : kGas;
  if (scene.integrator == Integrator::hermite)
    return scene.stepping == Stepping::fixed ? kFixedHermite : kHermite;
  if (scene.stepping != Stepping::individual) return kFixed;
  return device == Device::cpu && allows_individual_steps(scene) ? kIndividual : kShared;
}

// Few particles are real bodies, whose encounters are the physics and cost little to follow.
// `sombrero-benchmarks clusters` measures the energy that they keep.
double step_accuracy_of(const Scene& scene, std::size_t particles) {
  const auto count = static_cast<double>(particles);
  const double part = scene.integrator == Integrator::hermite ? std::max(count / 1000, 0.0025)
                                                              : std::max(count / 20'000, 0.01);
  return scene.step_accuracy.value_or(0.02 * std::min(part, 1.0));
}

}  // namespace sombrero
