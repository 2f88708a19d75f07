#pragma once

// The physics of the run that wrote a snapshot, from the parameters that each code stores in it.

#include "io/hdf5/hdf5_header.h"

namespace sombrero::io {

/// 3 unless the file says otherwise.
int stated_dimensions(const Hdf5Node& root);

/// Sets the softenings, the gas's equation of state and Hubble's constant, and turns gravity off if the run
/// had none. `file` must already have its units and extras. Throws InputError for unsupported physics.
void read_stated_physics(const Hdf5Node& root, const std::vector<TypeRun>& runs, ParticleFile& file);

}  // namespace sombrero::io
