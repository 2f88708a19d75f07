#pragma once

#include "io/binary_extras.h"

namespace sombrero::io {

/// Names the forces other than self-gravity, which a plain list of particles cannot store.
std::vector<std::string> physics_beside_particles(const Scene& scene, bool has_rigid_halos);

/// Notes what a file of this format loses of the scene, the particles and their input file. `written` comes
/// from the GADGET or TIPSY writer.
void note_losses(FileFormat format, const Scene& scene, const Snapshot& snapshot, const WriteOptions& options,
                 const WrittenNames& written, Notes& notes);

/// The input's datasets that were read into measured columns, which have since been dropped as out of date.
std::set<std::string> outdated_columns(const Snapshot& snapshot);

/// "a, b and c".
std::string listed(const std::vector<std::string>& names);

}  // namespace sombrero::io
