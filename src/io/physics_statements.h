#pragma once

// What moves the particles beside their own gravity, as "# key = value" lines. A table has them above its
// header. GADGET and TIPSY have no place for them, so there they are in NAME.physics, beside the snapshot.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// The rigid halos, potentials, gas model, friction, drag and fields. Empty if there are none.
std::string physics_statements(const Scene& scene, const Snapshot& snapshot);

/// For a table of a cosmological snapshot whose factors of a and h have yet to be taken out. Else empty.
std::string scalings_statement(const Scene& scene, const Snapshot& snapshot);

/// Reads those lines back.
class StatedPhysics {
 public:
  /// Returns false for any other key. Throws InputError.
  bool take(std::string_view key, std::string_view value, ParticleFile& file);
  /// Once the particles are read, gives them the galaxies that the rigid halos belong to.
  void label_galaxies(Particles& particles) const;

 private:
  std::vector<double> last_ids_;  // of each galaxy
};

inline Path physics_path(const Path& snapshot) { return snapshot.string() + ".physics"; }

/// Writes it for a GADGET or TIPSY snapshot, or removes an earlier one if there is nothing to state.
void write_physics_file(const Path& snapshot_path, const Scene& scene, const Snapshot& snapshot,
                        Notes& notes);

/// Does nothing if there is none. Otherwise the particles return to the units that it states. Throws
/// InputError.
void read_physics_file(const Path& snapshot_path, ParticleFile& file);

}  // namespace sombrero::io
