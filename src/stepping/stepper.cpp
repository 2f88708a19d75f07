#include "stepping/stepper.h"

#include "scene/module_declaration.h"
#include "stepping/splitting.h"

namespace sombrero {

Array Stepper::gravity_for(const ForceRequest& request, Progress& progress) {
  if (splitting == nullptr) return forces.evaluate(request, progress);
  // The compact groups that would need float64 positions are the splitting's, and it replaces their forces.
  ForceRequest coarse = request;
  coarse.fine = nullptr;
  Array all = forces.evaluate(coarse, progress);
  splitting->correct(all, request, progress);
  return all;
}

const Array& Stepper::evaluate(const ForceRequest& request, Progress& progress) {
  if (accelerations_ && evaluated_at_ == request.sources) return accelerations_;
  accelerations_ = nullptr;  // first, so that its memory is reused
  evaluated_at_ = request.sources;
  are_from_last_step_ = false;
  return accelerations_ = gravity_for(request, progress);
}

const Array& Stepper::accelerations(const Store& state, double time, Progress& progress) {
  ForceRequest request{state.positions(), time};
  if (const std::span<const Vec3> precise = state.view(kPositions64); !precise.empty())
    request.fine = [precise](std::size_t row) { return precise[row]; };
  return evaluate(request, progress);
}

bool allows_individual_steps(const Scene& scene) {
  return scene.uses_leapfrog() && scene.method != Method::blur_classic && scene.method != Method::central;
}

StepperKind stepper_for(const Scene& scene, Device device) {
  const std::string_view unless_fixed = scene.stepping == Stepping::fixed ? "fixed" : "individual";
  const auto individual = device == Device::gpu ? gpu::make_leapfrog : make_individual_leapfrog;
  // Shocks lose more accuracy than float32 rounding does.
  if (module_with_forces(scene) != nullptr) return {unless_fixed, individual, false};
  if (scene.integrator == Integrator::hermite) return {unless_fixed, make_hermite, true};
  if (scene.integrator == Integrator::hybrid) return {"individual", make_hybrid, true};
  if (scene.integrator == Integrator::rkn8)
    return {unless_fixed, device == Device::gpu ? gpu::make_rkn8 : make_rkn8, device == Device::cpu};
  const bool adapts = scene.stepping == Stepping::individual;
  if (adapts && allows_individual_steps(scene)) return {"individual", individual, true};
  return {adapts ? "shared" : "fixed", scene.uses_leapfrog() ? make_shared_leapfrog : make_classical, false};
}

// In a small system each particle is one star, so close encounters matter, and are cheap to follow.
// `sombrero-benchmarks clusters` measures the energy error that results.
double step_accuracy_of(const Scene& scene, std::size_t particles) {
  if (scene.step_accuracy) return *scene.step_accuracy;
  if (scene.integrator == Integrator::hermite) return hermite_accuracy_for(particles);
  return 0.02 * std::clamp(static_cast<double>(particles) / 20'000, 0.01, 1.0);
}

double hermite_accuracy_for(std::size_t bodies) {
  return 0.02 * std::clamp(static_cast<double>(bodies) / 1000, 0.0025, 1.0);
}

}  // namespace sombrero
