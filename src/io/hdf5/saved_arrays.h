#pragma once

#include "io/hdf5/hdf5_node.h"
#include "scene/solver_state.h"

namespace sombrero::io {

/// Writes each member of each array as a dataset, in the group that its layout names.
void write_arrays(const Hdf5Node& solver, const Store& store);
/// Sets the store and the packed motion of a state that has its frame. Throws InputError for values that no
/// run could have left.
void read_arrays(const Hdf5Node& solver, const Snapshot& snapshot, SolverState& state);

}  // namespace sombrero::io
