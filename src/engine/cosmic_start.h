#pragma once

// Starting a universe: its box, its clock, and the values that its scene leaves open.

#include "models/linear_spectrum.h"
#include "sombrero/engine/loading.h"

namespace sombrero {

/// Throws InputError if a file has a periodic box that is not a cube, or only some of its units, and the
/// scene has not been given a box or a G in their place.
void require_usable_space(const Scene& scene, const Snapshot& start);

/// Checks that. Then, unless cosmology.from_file has been turned off, it puts a cosmological snapshot's
/// particles in the source without the format's factors of a and h. One whose header lacks the box or the
/// matter density stays as it is stored: it can be described and converted, but not simulated. A second call
/// does nothing.
void adopt_cosmology(Source& source);
/// Whether its particles still have those factors.
bool has_own_cosmology(const Source& source);

/// Takes the factors out of a cosmological snapshot, and completes the scene's cosmology from its header. If
/// the scene has neither a box nor a cosmology, the particles are made physical instead. Returns a note.
/// Throws InputError.
std::string take_out_factors(Scene& scene, Snapshot& start);

/// Turns an expanding scene into one in open space: lengths become physical, and velocities gain the Hubble
/// flow about the centre of mass.
void make_physical(Scene& scene, Snapshot& start);

/// Takes out any such factors, fills in Hubble's constant, and sets the clock to the universe's age. Throws
/// InputError.
void settle_cosmology(Scene& scene, Snapshot& start);

/// Throws InputError if space does not expand, or never has that redshift.
double age_at_redshift(const Scene& scene, double redshift);

/// If the particles' mass is not what omega_matter gives the box.
std::optional<std::string> density_warning(const Scene& scene, const Identities& particles);
/// Throws InputError if a file's particles are far from that density, unless the scene gives G.
void require_plausible_density(const Scene& scene, const Snapshot& start);

/// Reads the scene's table, if it names one. Throws InputError.
models::LinearSpectrum linear_spectrum_of(const Scene& scene);

}  // namespace sombrero
