#pragma once

// The columns of Particles: all of them for code that treats them alike, and the optional ones that files
// hold.

#include "sombrero/core/particles.h"

namespace sombrero {

struct OptionalColumn {
  std::string_view name;     // in Particles::optional_columns, and in a table's header
  std::string_view dataset;  // in each PartType group of HDF5
  bool is_measured = false;  // from the neighbours, so it holds only until the particles move
};

/// The table of optional columns. Values are copied as they are, in any system of units.
inline constexpr std::array kOptionalColumns = {
    OptionalColumn{"metallicity", "Metallicity"},  // the part of the mass that is in metals
    OptionalColumn{"birth_time", "BirthTime"},     // on the scene's clock
    OptionalColumn{"u", "InternalEnergy"},         // thermal energy for each unit of mass, as a speed squared
    OptionalColumn{"density", "Density", true},    // in 2D, for each unit of area
    OptionalColumn{"smoothing_length", "SmoothingLength", true},  // the kernel's whole radius, as in GADGET
    OptionalColumn{"eps", "SofteningLength"},                     // the particle's own Plummer softening
};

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

/// That optional column, made with no values if it is missing.
std::vector<double>& make_optional_column(Particles& particles, std::string_view name);

/// Does nothing if there is no such column.
void scale_optional_column(Particles& particles, std::string_view name, double factor);

/// A program that edits the required columns by hand leaves the optional ones out of step.
void drop_stale_columns(Particles& particles);

bool has_measured_columns(const Particles& particles);
void drop_measured_columns(Particles& particles);

/// The memory that all the columns take.
std::size_t bytes_of(const Particles& particles);

}  // namespace sombrero
