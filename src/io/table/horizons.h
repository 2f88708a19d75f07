#pragma once

// State vectors from JPL's Horizons, as text or CSV. Several bodies' outputs may be joined in one file.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

bool is_horizons(const InputFile& file);

/// Each body at its first date, in AU, days and solar masses. Throws InputError.
ParticleFile read_horizons(const InputFile& file);

}  // namespace sombrero::io
