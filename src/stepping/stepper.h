#pragma once

#include "gravity/force_sum.h"
#include "physics/hosts/hosts.h"
#include "physics/module.h"

namespace sombrero {

class HostForces;
class Splitting;
class WorkMeter;

/// Counts a run's substeps, and shows the positions during a step that has several.
struct StepMonitor {
  std::int64_t particle_steps = 0;  // each of which cost one particle's force
  int deepest_level = 0;            // of the present or the last step
  std::function<void(const Array& positions)> preview = {};
  Stopwatch since_preview = {};

  void count(std::size_t particles, int level) {
    particle_steps += static_cast<std::int64_t>(particles);
    deepest_level = std::max(deepest_level, level);
  }
  /// Calls the preview no more often than a window could draw.
  template <class Positions>
  void show(Positions&& positions) {
    constexpr double kFrameSeconds = 0.03;
    if (!preview || since_preview.seconds() < kFrameSeconds) return;
    preview(positions());
    since_preview = {};
  }
};

/// What a stepper is made from. All of it outlives the stepper.
struct StepperInput {
  const RunContext& context;
  ForceSum& forces;
  StepMonitor& monitor;
  const Modules& modules;
  const Hosts* hosts = nullptr;
  WorkMeter* work =
      nullptr;  // for a stepper that does not use `forces`, through which the meter sees the others
  HostForces* host_forces = nullptr;
  Splitting* splitting = nullptr;
};

/// Advances positions and velocities in time. Times are in the frame's units.
class Stepper : protected StepperInput {
 public:
  explicit Stepper(const StepperInput& input) : StepperInput(input) {}
  virtual ~Stepper() = default;

  /// If it throws, `state` is unusable, so the caller passes a copy.
  virtual void advance(Store& state, const Interval& interval, Progress& progress) = 0;
  /// How many steps are best joined into one interval. It is above 1 only if the result does not depend on
  /// where the intervals end.
  [[nodiscard]] virtual std::int64_t steps_at_once() const { return 1; }

  /// The total accelerations, and in w the potential of self-gravity. The next step reuses them.
  virtual const Array& accelerations(const Store& state, double time, Progress& progress);
  /// The same in float64, or empty if the stepper has only float32 forces.
  virtual std::span<const glm::dvec4> accelerations64(const Store& /*state*/, double /*time*/,
                                                      Progress& /*progress*/) {
    return {};
  }
  virtual void forget_accelerations() { accelerations_ = nullptr; }

  /// The accelerations that the last step computed at these positions, or null. A solver with memory cannot
  /// compute them again, so a saved run holds them, and resumes through keep_accelerations().
  [[nodiscard]] Array accelerations_of_last_step(const Array& positions) const {
    return are_from_last_step_ && positions == evaluated_at_ ? accelerations_ : nullptr;
  }
  void keep_accelerations(Array positions, Array accelerations) {
    evaluated_at_ = std::move(positions);
    accelerations_ = std::move(accelerations);
    are_from_last_step_ = true;
  }

  /// The rows of the particles that merged into others in the last advance(), in order. They are left without
  /// mass.
  [[nodiscard]] std::span<const std::uint32_t> absorbed() const { return absorbed_; }

 protected:
  /// The forces of the kicks.
  Array gravity_for(const ForceRequest& request, Progress& progress);
  /// Evaluates the forces, unless the last call was for the same positions.
  const Array& evaluate(const ForceRequest& request, Progress& progress);

  std::vector<std::uint32_t> absorbed_;

 private:
  Array evaluated_at_, accelerations_;
  bool are_from_last_step_ = false;
};

struct StepperKind {
  std::string_view name;  // as in the JSON output
  std::unique_ptr<Stepper> (*make)(const StepperInput&);
  bool needs_float64;
};

/// `device` is cpu or gpu.
StepperKind stepper_for(const Scene& scene, Device device);

/// Whether the scene's method and integrator let each particle have its own step.
bool allows_individual_steps(const Scene& scene);

/// The accuracy parameter eta: the scene's, or the default for this number of particles.
double step_accuracy_of(const Scene& scene, std::size_t particles);
/// The default for Hermite's scheme.
double hermite_accuracy_for(std::size_t bodies);

// The leapfrog, with one step for all particles or one for each; Hermite's scheme; the scheme for test
// particles; and the other schemes.
std::unique_ptr<Stepper> make_shared_leapfrog(const StepperInput& input);
std::unique_ptr<Stepper> make_individual_leapfrog(const StepperInput& input);
std::unique_ptr<Stepper> make_hermite(const StepperInput& input);
std::unique_ptr<Stepper> make_hybrid(const StepperInput& input);
std::unique_ptr<Stepper> make_rkn8(const StepperInput& input);
std::unique_ptr<Stepper> make_classical(const StepperInput& input);

namespace gpu {
/// The leapfrog with a step for each particle, in compute shaders.
std::unique_ptr<Stepper> make_leapfrog(const StepperInput& input);
std::unique_ptr<Stepper> make_rkn8(const StepperInput& input);
}  // namespace gpu

}  // namespace sombrero
