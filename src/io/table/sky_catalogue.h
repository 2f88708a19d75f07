#pragma once

// Catalogues of stars in sky coordinates. Where a star lies in the scene depends on the sun.* and catalogue.*
// keys, which may be set after the file is read. So a catalogue is first stored with (ra, dec, distance) as
// its positions and (pmra, pmdec, radial_velocity) as its velocities, in Gaia's units and with NaN for a
// missing value, and is placed when its scene starts.

#include "io/table/table_columns.h"
#include "scene/sun_frame.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// Brings the numbers of a catalogue's rows into that stored form, and notes what was assumed. Throws
/// InputError for an unknown unit or an impossible value.
void store_catalogue(const TableColumns& columns, std::string_view source, ParticleFile& file);

/// As read_particles(), but a catalogue is left in its stored form.
ParticleFile read_stored_particles(const InputFile& file, std::string_view columns);

bool is_stored_catalogue(const Snapshot& snapshot);

/// The Galactic centre for a catalogue that is a scene's only content, and so has no galaxy to follow.
PhasePoint galactic_centre_for_catalogue(const Scene& scene, const Snapshot& catalogue);

/// Converts a stored catalogue to the scene's coordinates, about that Galactic centre. Incomplete rows are
/// filled in or left out as the scene says, with notes, and otherwise it throws InputError.
void place_catalogue(const Scene& scene, const PhasePoint& centre, std::string_view source,
                     Snapshot& catalogue, Notes& notes);

}  // namespace sombrero::io
