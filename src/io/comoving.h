#pragma once

// Converts between a cosmological scene's values, which have no factors of a or h, and each format's.

#include "particles/file_extras.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// The note that a reader gives for a cosmological snapshot, to follow the file's name.
std::string note_on_expansion(double redshift);

/// Hubble's constant in these units.
double hubble_rate_in(const CgsUnits& units, double hubble);

/// Marks the snapshot's lengths and masses as having no factors of h.
void drop_factors_of_h(Snapshot& snapshot);

/// Fills the scene's unset cosmological parameters from a comoving snapshot's header, and removes the factors
/// of a and h from its particles and box. If it throws InputError, nothing has changed.
void apply_header_cosmology(Scene& scene, Snapshot& snapshot);

/// Converts the birth times to ages of the universe. GADGET and its relatives store them as scale factors.
/// Call it just after apply_header_cosmology().
void convert_birth_times(const Scene& scene, Snapshot& snapshot, bool are_scale_factors);

/// The factors that convert a scene's values to a file's.
struct StoredFactors {
  double length = 1;
  double speed = 1;  // its square converts thermal energies and potentials
  double velocity = 1;
  double mass = 1;

  /// For GADGET's kpc/h, 1e10 Msun/h and km/s over sqrt(a).
  static StoredFactors of_gadget(const Scene& scene, const Snapshot& snapshot);
  [[nodiscard]] StoredFactors inverse() const { return {1 / length, 1 / speed, 1 / velocity, 1 / mass}; }
  void apply(Particles& particles) const;
};

/// A cosmological run as a format stores it: the time is the scale factor, and the header has the cosmology.
struct StoredCosmologicalRun {
  Scene scene;
  Snapshot snapshot;
  StoredFactors factors;

  StoredCosmologicalRun(FileFormat format, const Scene& expanding, const Snapshot& now);
};

/// Drops the cosmology from the carried header, once the scene holds it.
void forget_stored_cosmology(Snapshot& snapshot);

}  // namespace sombrero::io
