#pragma once

// What a TIPSY run's parameters mean: its units, box, cosmology, softenings and gas.

#include "io/binary_extras.h"
#include "io/tipsy/tipsy_parameters.h"

namespace sombrero::io {

/// Carried along from a comoving snapshot, whose velocities follow other rules than GADGET's.
inline constexpr std::string_view kHubbleInCodeUnits = "dHubble0";

/// For particles that have been read from the file `name`, and that it gives the extras to. Notes what is
/// stated and what is assumed.
void apply_tipsy_parameters(const TipsyParameters& parameters, std::string_view name, ParticleFile& file,
                            FileExtras extras);

/// Kelvins for a unit of internal energy, as ChaNGa and Gasoline have it for gas that does not cool.
double tipsy_temperature_factor(const CgsUnits& units, double gamma = 5.0 / 3, double molecular_weight = 1);

/// The units of the TIPSY that is written for a scene, if it has any.
std::optional<CgsUnits> tipsy_units(const Scene& scene, const Snapshot& snapshot);

/// The statements for the box and for the input's header values, which are added to `written`.
std::string tipsy_statements(const Scene& scene, const Snapshot& snapshot, WrittenNames& written);
/// The statements for tipsy_units().
std::string tipsy_statements(const CgsUnits& units);

}  // namespace sombrero::io
