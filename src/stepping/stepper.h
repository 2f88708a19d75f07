#pragma once

#include "gravity/force_sum.h"
#include "physics/external_potentials.h"
#include "scene/expansion.h"
#include "scene/solver_state.h"
#include "stepping/equations_of_motion.h"

namespace sombrero {

class WorkMeter;

/// Advances particles in time. It never writes to a Phase that it is given, so a step that fails leaves that
/// whole. Whatever else it keeps, such as the last accelerations, is its own.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// The phase `length` later, in the frame's units. It is negative when time runs backwards. The scene may
  /// have another step, accuracy, scheme or drag each time.
  virtual Phase advance(const Phase& now, double length, const Scene& scene, Progress& progress) = 0;

  /// The total accelerations and the particles' potential. The next step reuses them where it can.
  virtual const Array& accelerations(const Phase& now, Progress& progress) = 0;
  virtual void forget_accelerations() = 0;

  /// The same in float64, from a stepper that has them; else empty.
  virtual std::span<const glm::dvec4> fine_accelerations(const Phase& /*now*/, Progress& /*progress*/) {
    return {};
  }

  /// Adds to a saved run all that resume() needs, beyond the phase, to go on exactly.
  virtual void save(const Phase& /*now*/, SolverState& /*state*/) {}
  virtual void resume(const Phase& /*now*/, const SolverState& /*state*/) {}

  /// A step that is taken in parts shows the positions on the way, as often as a picture could.
  void set_onlooker(std::function<void(const Array& positions)> onlooker) { onlooker_ = std::move(onlooker); }
  /// The next advance() is in those variables. Only the leapfrogs heed it.
  void set_stretch(const Stretch& stretch) { stretch_ = stretch; }
  /// The steps of single particles so far, each of which cost a force.
  [[nodiscard]] std::int64_t particle_steps() const { return particle_steps_; }
  /// The last step's shortest part was this many halvings of it.
  [[nodiscard]] int deepest_level() const { return deepest_level_; }

  /// Begins a step, of which advance() may take a part at a time.
  void begin_step() {
    deepest_level_ = 0;
    since_shown_ = {};
  }
  template <class Positions>
  void show(Positions&& positions) {
    constexpr double kFrameSeconds = 0.03;
    if (!onlooker_ || since_shown_.seconds() < kFrameSeconds) return;
    onlooker_(positions());
    since_shown_ = {};
  }

 protected:
  void note_part(std::size_t particles, int level) {
    particle_steps_ += static_cast<std::int64_t>(particles);
    deepest_level_ = std::max(deepest_level_, level);
  }

  Stretch stretch_;

 private:
  std::function<void(const Array&)> onlooker_;
  Stopwatch since_shown_;
  std::int64_t particle_steps_ = 0;
  int deepest_level_ = 0;
};

/// What a stepper is made from. It may keep `forces`, `potentials` and `work`.
struct StepperInput {
  ForceSum& forces;
  Frame frame = {};
  ForceSetup setup = {};
  std::span<const double> masses = {};  // in the scene's units
  const ExternalPotentials* potentials = nullptr;
  WorkMeter* work = nullptr;  // for a stepper that does not ask `forces`, which tells it otherwise
};

struct StepperKind {
  std::string_view name;  // as the JSON has it
  std::unique_ptr<Stepper> (*make)(const StepperInput&);
  bool needs_fine_state;
};

/// From the table in steppers.cpp. `device` is cpu or gpu.
const StepperKind& stepper_for(const Scene& scene, Device device);

/// Whether the scene's method and integrator let each particle have a step of its own.
bool allows_individual_steps(const Scene& scene);

/// The scene's eta, or the usual one for so many particles.
double step_accuracy_of(const Scene& scene, std::size_t particles);

}  // namespace sombrero
