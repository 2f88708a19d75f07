#pragma once

// The interface of physics other than gravity. Values are in the frame's units, unless a comment says
// otherwise.

#include "gravity/paths.h"
#include "particles/store.h"
#include "physics/run_context.h"
#include "sombrero/core/progress.h"

namespace sombrero {

/// The leapfrog's particles during one interval. They are indexed by slot: first the particles that a module
/// adds forces to, in that module's order, and then all the others.
struct ParticleSteps {
  const Interval* interval = nullptr;
  float length = 0;  // of the interval
  float now = 0;     // as a fraction of the interval
  BigVector<Drift> drifts = {};
  std::span<const std::uint32_t> active = {};  // the slots whose steps end now, in no particular order
  /// For the module's slots: the latest gravitational acceleration, and in w the time at which the step ends.
  std::span<Record> gravity = {};

  // The module that adds forces sets the rest.
  BigVector<std::uint32_t> rows = {};  // of its slots
  /// Where its own array holds a Record for each slot: the acceleration, and in w the longest step.
  const std::byte* forces = nullptr;
  std::size_t stride = 0;
  std::vector<std::uint32_t> woken = {};  // inactive slots whose longest step has just been lowered

  [[nodiscard]] const Record& force_on(std::size_t slot) const {
    return *reinterpret_cast<const Record*>(forces + slot * stride);
  }
  [[nodiscard]] float half_step(std::size_t slot) const {
    return length * (gravity[slot].w - drifts[slot].velocity.w) / 2;
  }
};

struct Kick {
  std::uint32_t slot;
  float duration;  // negative when a woken particle takes back part of its opening kick
};

/// A step of dt consists of one or more intervals, at whose ends all particles are at the same time. A module
/// keeps its state in the Store, so that saving, rewinding and failed steps need no code here.
class Module {
 public:
  explicit Module(const RunContext& context) : context_(context) {}
  virtual ~Module() = default;

  /// Builds its arrays from the columns, for a run that is not resumed. The store is in main memory.
  virtual void start(Store& /*state*/) {}

  /// Only on a GPU: these move the module's own arrays there, and back. While they are there, the columns
  /// that it changes stay as they were, and to_host() brings them up to date.
  virtual void to_device(Store& /*state*/) const {}
  virtual void to_host(Store& /*state*/) const {}
  /// Only on a GPU: the thermal energy in the scene's units, and the records of particles/portrait.glsl.h or
  /// null. Neither reads an array back.
  [[nodiscard]] virtual double thermal_energy(const Store& /*state*/) const { return 0; }
  [[nodiscard]] virtual Array portray(const Store& /*state*/) const { return nullptr; }

  /// `step` is the length of the whole step, of which the interval is a part.
  [[nodiscard]] virtual double longest_interval(const Store& /*state*/, double /*time*/,
                                                double /*step*/) const {
    return HUGE_VAL;
  }
  /// Operators that act between intervals, where velocities are physical. They may change any field, and a
  /// change of mass reaches the gravity solver. The modules act in the table's order after an interval, and
  /// in the reverse order before it.
  virtual void before_interval(Store& /*state*/, const Interval& /*interval*/) {}
  virtual void after_interval(Store& /*state*/, const Interval& /*interval*/) {}

  // The leapfrog calls the next four only if a module adds forces. It calls kick() from many threads at once,
  // each with its own slots, and that must not throw.
  virtual void begin_steps(Store& /*state*/, ParticleSteps& /*steps*/) {}
  /// Computes the forces on the particles whose steps end now. Positions follow from `steps.drifts`; the
  /// store has none during this call.
  virtual void compute_forces(ParticleSteps& /*steps*/, Progress& /*progress*/) {}
  /// Advances the module's variables, as the velocities have just been.
  virtual void kick(const ParticleSteps& /*steps*/, std::span<const Kick> /*kicks*/, bool /*is_closing*/) {}
  virtual void end_steps(ParticleSteps& /*steps*/) {}

  /// Whether it can push a body that would otherwise stay at rest on a host's cusp.
  [[nodiscard]] virtual bool moves_bodies() const { return false; }
  /// Its term in the Layzer-Irvine equation, in the scene's units (see Propagator::expansion_energy).
  [[nodiscard]] virtual double expansion_energy(const Store& /*state*/) const { return 0; }
  /// `dt` is the longest interval, in the scene's units.
  virtual void add_warnings(const Store& /*state*/, double /*dt*/, std::vector<std::string>& /*all*/) const {}

 protected:
  const RunContext& context_;
};

using Modules = std::vector<std::unique_ptr<Module>>;

}  // namespace sombrero
