#pragma once

// Particles as text tables. docs/files.md lists the forms that are read.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

struct ParticleFile {
  Scene scene;  // the defaults, changed by whatever the file states
  Snapshot snapshot;
  std::vector<std::string> notes;  // what was assumed, to tell the user
};

/// `columns`, such as "id,mass,x,y,z", overrides the header. Errors are InputError and start with `source`.
ParticleFile parse_table(std::string_view text, std::string_view source, std::string_view columns = "");

void write_table(OutputFile& file, const Scene& scene, const Snapshot& snapshot);

/// Rows of acceleration and potential.
void write_forces(OutputFile& file, const std::vector<glm::dvec4>& forces);

}  // namespace sombrero::io
