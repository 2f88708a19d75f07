#pragma once

#include "io/binary_extras.h"

namespace sombrero::io {

/// What else moves them, which no list of particles can hold.
std::vector<std::string> physics_beside_particles(const Scene& scene, bool has_rigid_halos);

/// Names what a file of this format lacks of the scene, the particles, and the file that they came from.
/// `written` is from the writer of GADGET or TIPSY.
void note_losses(FileFormat format, const Scene& scene, const Snapshot& snapshot, const WriteOptions& options,
                 const WrittenNames& written, Notes& notes);

/// The input's datasets that became measured columns, which have since been dropped.
std::set<std::string> outdated_columns(const Snapshot& snapshot);

/// "a, b and c".
std::string listed(const std::vector<std::string>& names);

}  // namespace sombrero::io
