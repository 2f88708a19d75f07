#pragma once

#include "physics/friction.h"
#include "physics/potential_term.h"
#include "stepping/stepper.h"

namespace sombrero {

/// What moves one set of particles on one device: the force terms, and the stepper that asks them.
class Propagator {
 public:
  Propagator(const Scene& scene, Device device, const Frame& frame, const ForceSetup& setup,
             const Identities& particles, std::span<const Record> bodies, std::vector<RigidHalo> halos);
  Propagator(const Propagator&) = delete;
  Propagator& operator=(const Propagator&) = delete;

  /// The stepper's step, between two half steps of any friction; or several, as space expands.
  Phase advance(const Phase& now, double length, const Scene& scene, Progress& progress);
  /// Whether friction is asked for, and has something to act on.
  [[nodiscard]] bool has_friction() const;

  [[nodiscard]] const std::vector<RigidHalo>& halos() const { return halos_; }
  [[nodiscard]] ArrayOps& arrays() const { return forces_.arrays(); }
  [[nodiscard]] ForceSum& forces() { return forces_; }
  [[nodiscard]] PotentialTerm& potentials() const { return *potentials_; }
  [[nodiscard]] Stepper& stepper() const { return *stepper_; }

 private:
  [[nodiscard]] Phase slowed(Phase now, double duration) const;
  Phase advance_comoving(Phase now, double length, const Scene& scene, Progress& progress);
  [[nodiscard]] Phase unstretched(Phase now, double growth) const;
  /// What the work of expansion grows by for each unit of the scale factor, in the scene's units.
  double energy_of_motion(const Phase& now, const Scene& scene, Progress& progress);

  Frame frame_;
  std::vector<RigidHalo> halos_;
  ForceSum forces_;
  PotentialTerm* potentials_;  // one of its terms
  std::unique_ptr<Stepper> stepper_;
  std::optional<Friction> friction_;
};

}  // namespace sombrero
