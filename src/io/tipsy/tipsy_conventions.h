#pragma once

// What a TIPSY run's parameters mean: its units, box, cosmology, softenings and gas.

#include "io/binary_extras.h"
#include "io/tipsy/tipsy_parameters.h"

namespace sombrero::io {

/// A header value carried from a comoving TIPSY snapshot, whose velocity convention differs from GADGET's.
inline constexpr std::string_view kHubbleInCodeUnits = "dHubble0";

/// Applies the parameters to the particles read from the file `name`, and attaches the extras. Notes what is
/// stated and what is assumed.
void apply_tipsy_parameters(const TipsyParameters& parameters, std::string_view name, ParticleFile& file,
                            FileExtras extras);

/// Kelvins per unit of internal energy, as in ChaNGa and Gasoline for gas without cooling.
double tipsy_temperature_factor(const CgsUnits& units, double gamma = 5.0 / 3, double molecular_weight = 1);

/// The units in which a scene is written to TIPSY. Empty if the scene has no physical units.
std::optional<CgsUnits> tipsy_units(const Scene& scene, const Snapshot& snapshot);

/// The statements for the box and for the input's header values, which are added to `written`.
std::string tipsy_statements(const Scene& scene, const Snapshot& snapshot, WrittenNames& written);
/// The statements for tipsy_units().
std::string tipsy_statements(const CgsUnits& units);

}  // namespace sombrero::io
