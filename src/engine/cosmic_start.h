#pragma once

// Starting a universe: its clock, and the values that its scene leaves open.

#include "models/linear_spectrum.h"
#include "sombrero/engine/loading.h"

namespace sombrero {

/// If the scene asks a cosmological snapshot to expand, fills in its cosmology from the header, and puts
/// particles without the format's factors of a and h in the source. A second call does nothing.
void adopt_cosmology(Source& source);
/// Whether that has yet to be asked of it.
bool has_own_cosmology(const Source& source);

/// Fills in Hubble's constant, and sets the clock to the universe's age. Throws InputError.
void settle_cosmology(Scene& scene, Snapshot& start);

/// Throws InputError if space does not expand, or never has that redshift.
double age_at_redshift(const Scene& scene, double redshift);

/// If the particles' mass is not what omega_matter gives the box.
std::optional<std::string> density_warning(const Scene& scene, const Identities& particles);

/// Reads the scene's table, if it names one. Throws InputError.
models::LinearSpectrum linear_spectrum_of(const Scene& scene);

}  // namespace sombrero
