#pragma once

// Operations on all the columns of Particles. scene/fields.h has the table of optional fields.

#include "sombrero/core/particles.h"

namespace sombrero {

/// Calls visit() with each column that all particles have, from each of the sets.
template <class Visit, class... Sets>
void for_required_columns(Visit&& visit, Sets&... sets) {
  visit(sets.id...);
  visit(sets.mass...);
  visit(sets.component...);
  visit(sets.galaxy...);
  visit(sets.position...);
  visit(sets.velocity...);
}

/// Returns that optional column. If it is missing, it is made and filled with NaN.
std::vector<double>& make_optional_column(Particles& particles, std::string_view name);

/// Does nothing if there is no such column.
void scale_optional_column(Particles& particles, std::string_view name, double factor);

/// Drops optional columns of the wrong length, which a program leaves if it resizes the required ones itself.
void drop_stale_columns(Particles& particles);

/// Whether every column is the same, bit for bit.
bool have_equal_columns(const Particles& a, const Particles& b);

/// The memory that all the columns take.
std::size_t bytes_of(const Particles& particles);

}  // namespace sombrero
