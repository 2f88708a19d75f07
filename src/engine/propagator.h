#pragma once

#include "physics/friction.h"
#include "physics/potential_term.h"
#include "physics/work_meter.h"
#include "stepping/stepper.h"

namespace sombrero {

/// What moves one set of particles on one device: the force terms, and the stepper that asks them.
class Propagator {
 public:
  Propagator(const Scene& scene, Device device, const Frame& frame, const ForceSetup& setup,
             const Identities& particles, std::span<const Record> bodies, std::vector<RigidHalo> halos);
  Propagator(const Propagator&) = delete;
  Propagator& operator=(const Propagator&) = delete;

  /// The stepper's step; or several, with friction or as space expands. `masses` are in the scene's units.
  Phase advance(const Phase& now, double length, const Scene& scene, std::span<const double> masses,
                Progress& progress);
  /// Whether friction is on, and has something to act on.
  [[nodiscard]] bool has_friction() const { return friction_.acts(); }

  [[nodiscard]] const std::vector<RigidHalo>& halos() const { return halos_; }
  [[nodiscard]] const ForceSetup& setup() const { return setup_; }
  [[nodiscard]] ArrayOps& arrays() const { return forces_.arrays(); }
  [[nodiscard]] ForceSum& forces() { return forces_; }
  [[nodiscard]] PotentialTerm& potentials() const { return *potentials_; }
  [[nodiscard]] Stepper& stepper() const { return *stepper_; }

 private:
  /// The stepper's step, with the work that drag and changing potentials do in it.
  Phase advance_metered(const Phase& now, double length, const Scene& scene, std::span<const double> masses,
                        Progress& progress);
  [[nodiscard]] Phase slowed(Phase now, double duration) const;
  Phase advance_comoving(Phase now, double length, const Scene& scene, Progress& progress);
  [[nodiscard]] Phase unstretched(Phase now, double growth) const;
  /// What the work of expansion grows by for each unit of the scale factor, in the scene's units.
  double energy_of_motion(const Phase& now, const Scene& scene, Progress& progress);

  Frame frame_;
  ForceSetup setup_;
  std::vector<RigidHalo> halos_;
  ForceSum forces_;
  PotentialTerm* potentials_;  // two of its terms
  WorkMeter* work_;
  std::unique_ptr<Stepper> stepper_;
  Friction friction_;
  bool steps_are_fixed_;
};

}  // namespace sombrero
