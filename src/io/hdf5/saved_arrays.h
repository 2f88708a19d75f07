#pragma once

#include "io/hdf5/hdf5_node.h"
#include "particles/store.h"

namespace sombrero::io {

/// Writes each member of each array as a dataset, in the group that its layout names.
void write_arrays(const Hdf5Node& solver, const Store& store);
/// Throws InputError for values that no run could have left.
Store read_arrays(const Hdf5Node& solver, std::size_t max_rows);

}  // namespace sombrero::io
