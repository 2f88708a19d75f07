#pragma once

// Sets up a cosmological run: its box, its time, and the parameters that its scene leaves unset.

#include "models/linear_spectrum.h"
#include "sombrero/engine/loading.h"

namespace sombrero {

/// Throws InputError if a file has a periodic box that is not a cube, or states only some of its units,
/// unless the scene gives a box or a G instead.
void require_usable_space(const Scene& scene, const Snapshot& start);

/// Calls require_usable_space(). Then, unless cosmology.from_file is off, removes the format's factors of a
/// and h from the source's cosmological snapshot. A snapshot whose header lacks the box or the matter density
/// is left as stored: it can be described and converted, but not simulated. A second call does nothing.
void adopt_cosmology(Source& source);
/// Whether the source's particles still have their format's factors of a and h.
bool has_own_cosmology(const Source& source);

/// Removes the factors of a and h from a cosmological snapshot, and completes the scene's cosmology from its
/// header. If the scene has neither a box nor a cosmology, the particles are converted to physical
/// coordinates instead. Returns a note for the user. Throws InputError.
std::string remove_a_and_h_factors(Scene& scene, Snapshot& start);

/// Converts a cosmological scene to one with open boundaries: lengths become physical, and velocities gain
/// the Hubble flow about the centre of mass.
void make_physical(Scene& scene, Snapshot& start);

/// Removes any factors of a and h, fills in Hubble's constant, and sets the time to the universe's age.
/// Throws InputError.
void resolve_cosmology(Scene& scene, Snapshot& start);

/// Throws InputError if space does not expand, or never has that redshift.
double age_at_redshift(const Scene& scene, double redshift);

/// A warning, if the particles' mass differs from the mass that omega_matter implies for the box.
std::optional<std::string> density_warning(const Scene& scene, const Particles& particles);
/// Throws InputError if a file's particles are far from the density that omega_matter implies, unless the
/// scene gives G.
void require_plausible_density(const Scene& scene, const Snapshot& start);

/// Reads the scene's power spectrum table, if it names one. Throws InputError.
models::LinearSpectrum linear_spectrum_of(const Scene& scene);

}  // namespace sombrero
