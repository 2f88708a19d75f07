#pragma once

// The physics other than self-gravity, as "# key = value" lines. A table has these lines above its header.
// GADGET and TIPSY files cannot hold them, so they go in NAME.physics, beside the snapshot.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// The rigid halos, potentials, gas model, friction, drag and fields. Empty if there are none.
std::string physics_statements(const Scene& scene, const Snapshot& snapshot);

/// The powers of a and h, for a table of a cosmological snapshot that still has those factors. Otherwise
/// empty.
std::string scalings_statement(const Scene& scene, const Snapshot& snapshot);

/// Reads those lines back.
class StatedPhysics {
 public:
  /// Applies one statement. Returns false if the key is not one of these. Throws InputError.
  bool take(std::string_view key, std::string_view value, ParticleFile& file);
  /// Assigns the particles to the galaxies that the rigid halos belong to. Call it after reading them.
  void label_galaxies(Particles& particles) const;

 private:
  std::vector<double> last_ids_;  // of each galaxy
};

inline Path physics_path(const Path& snapshot) { return snapshot.string() + ".physics"; }

/// Writes NAME.physics for a GADGET or TIPSY snapshot, or removes an old one if there is nothing to state.
void write_physics_file(const Path& snapshot_path, const Scene& scene, const Snapshot& snapshot,
                        Notes& notes);

/// Reads NAME.physics, if it exists, and converts the particles back to the units that it states. Throws
/// InputError.
void read_physics_file(const Path& snapshot_path, ParticleFile& file);

}  // namespace sombrero::io
