#pragma once

#include "io/table/table_columns.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// Sets G from the units beside the columns' names, unless the file states G, and notes what was assumed.
/// Values are unchanged, except on an axis whose unit differs from that of x or vx. Without a mass column,
/// the particles get equal masses. `line_on_units` is the line number of a comment that mentions units, or 0.
void apply_column_units(const TableColumns& columns, std::string_view source, std::size_t line_on_units,
                        ParticleFile& file);

/// Converts the thermal energies or the softenings from `unit` to the table's units. Returns false for any
/// other optional column, or if either unit is unknown.
bool convert_column(std::string_view name, std::string_view unit, ParticleFile& file);

}  // namespace sombrero::io
