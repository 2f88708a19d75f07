#pragma once

#include "io/table/table_columns.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// Sets G from the units beside the columns' names, unless the file states it, and says what was assumed.
/// Numbers stay as they are, but for an axis whose unit differs from that of x or vx. Without a column of
/// masses, the particles get equal ones. `line_on_units` is a comment that speaks of units, or 0.
void apply_column_units(const TableColumns& columns, std::string_view source, std::size_t line_on_units,
                        ParticleFile& file);

/// Converts the thermal energies or the softenings from that unit to the table's own. Returns false for any
/// other optional column, or if either unit is unknown.
bool convert_column(std::string_view name, std::string_view unit, ParticleFile& file);

}  // namespace sombrero::io
