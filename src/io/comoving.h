#pragma once

// Between an expanding scene's numbers, which have no factors of a or h, and each format's.

#include "particles/file_extras.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// What a reader notes of a cosmological snapshot, after its name.
std::string note_on_expansion(double redshift);

/// Hubble's constant in these units.
double hubble_rate_in(const CgsUnits& units, double hubble);

/// For a snapshot whose numbers turn out to have none.
void drop_factors_of_h(Snapshot& snapshot);

/// Fills in what the scene's cosmology leaves open from a comoving snapshot's header, and takes the factors
/// out of its particles and its box. Throws InputError, and then has changed nothing.
void take_up_cosmology(Scene& scene, Snapshot& snapshot);

/// Turns the birth times of a snapshot that has just been taken up into ages of its universe. GADGET and its
/// relatives store scale factors.
void date_births(const Scene& scene, Snapshot& snapshot, bool are_scale_factors);

/// What a scene's numbers are multiplied by in a file.
struct StoredFactors {
  double length = 1;
  double speed = 1;  // whose square is for thermal energies and potentials
  double velocity = 1;
  double mass = 1;

  /// For GADGET's kpc/h, 1e10 Msun/h and km/s over sqrt(a).
  static StoredFactors of_gadget(const Scene& scene, const Snapshot& snapshot);
  [[nodiscard]] StoredFactors inverse() const { return {1 / length, 1 / speed, 1 / velocity, 1 / mass}; }
  void apply(Particles& particles) const;
};

/// An expanding run as a format stores it: its time is the scale factor, and its header has the cosmology.
struct StoredUniverse {
  Scene scene;
  Snapshot snapshot;
  StoredFactors factors;

  StoredUniverse(FileFormat format, const Scene& expanding, const Snapshot& now);
};

/// Drops what a header says of the cosmology, once the scene says it.
void forget_stored_cosmology(Snapshot& snapshot);

}  // namespace sombrero::io
