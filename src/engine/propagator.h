#pragma once

#include "physics/hosts/host_forces.h"
#include "physics/work_meter.h"
#include "stepping/stepper.h"

namespace sombrero {

/// Advances one set of particles on one device. It joins the force terms, the modules and the stepper.
class Propagator {
 public:
  /// `state` comes in main memory. Unless the run `resumes`, the modules add their arrays to it.
  Propagator(RunContext context, Store& state, bool resumes);
  Propagator(const Propagator&) = delete;
  Propagator& operator=(const Propagator&) = delete;

  /// Takes one step of this length, in the frame's units. It leaves the state's clock to the caller.
  Store advance(Store state, double length, Progress& progress);
  /// For a change of settings that needs neither a new solver nor other arrays.
  void change_scene(const Scene& scene);

  /// Copies the arrays that live on the device into main memory, or back. On the CPU, both copy nothing.
  [[nodiscard]] Store to_host(Store state) const;
  [[nodiscard]] Store to_device(Store state) const;
  /// Copies only the modules' arrays into main memory, and brings the columns up to date.
  [[nodiscard]] Store fields_to_host(Store state) const;

  /// Makes the solver again if the masses are no longer those that it was made for. The accessors below are
  /// then valid for this state.
  Propagator& for_state(const Store& state);
  [[nodiscard]] const RunContext& context() const { return context_; }
  [[nodiscard]] ArrayOps& arrays() const { return *context_.arrays; }
  [[nodiscard]] ForceSum& forces() const { return *parts_.forces; }
  [[nodiscard]] HostForces& host_forces() const { return *parts_.host_forces; }
  [[nodiscard]] Stepper& stepper() const { return *parts_.stepper; }
  [[nodiscard]] const Modules& modules() const { return parts_.modules; }

  StepMonitor monitor;

 private:
  /// Everything that depends on the masses.
  struct Parts {
    std::unique_ptr<ForceSum> forces;
    HostForces* host_forces = nullptr;  // these are two of its terms
    WorkMeter* work = nullptr;
    Modules modules;
    std::unique_ptr<Stepper> stepper;
  };

  void build(const Store& state);
  void make_stepper();
  void advance_interval(Store& state, const Interval& interval, Progress& progress);
  double expansion_energy(const Store& state, double time, Progress& progress);

  RunContext context_;
  Parts parts_;
  std::shared_ptr<const Particles> built_for_;
};

}  // namespace sombrero
