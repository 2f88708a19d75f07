#pragma once

// The names and units of a catalogue's columns, as the Gaia archive, VizieR and astropy write them.

#include <span>

#include "io/table/column_names.h"

namespace sombrero::io {

/// The first six are in the order of kSkyColumnNames.
enum class SkyColumn { ra, dec, distance, pmra, pmdec, radial_velocity, parallax, source_id };

/// The index of the column with the most standard name for this quantity. A unit that ends the name, as in
/// distance_pc, or that the name implies, is moved to its `unit`.
std::optional<std::size_t> find_sky_column(std::span<ColumnName> names, SkyColumn wanted);

/// The factor that converts from this unit to Gaia's, or to kpc. It is 1 if the text names no unit, and empty
/// if the unit does not suit the column.
std::optional<double> factor_to_gaia_unit(std::string_view unit, SkyColumn column);

/// Whether a cell is one of the usual spellings of a missing value.
bool is_missing_value(std::string_view cell);

}  // namespace sombrero::io
