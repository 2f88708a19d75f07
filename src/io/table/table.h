#pragma once

// Particles as text tables. docs/files.md lists the forms that are read.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// `columns`, such as "id,mass,x,y,z", overrides the header. Errors are InputError, and start with the file's
/// name.
ParticleFile read_table(const InputFile& file, std::string_view columns = "");

void write_table(OutputFile& file, const Scene& scene, const Snapshot& snapshot, bool with_sky = false);

/// Rows of acceleration and potential.
void write_forces(OutputFile& file, const std::vector<glm::dvec4>& forces);

}  // namespace sombrero::io
