#pragma once

// The group /Sombrero, which makes an HDF5 snapshot a saved run. docs/files.md gives its layout.

#include "io/gadget/gadget_conventions.h"
#include "io/hdf5/hdf5_node.h"

namespace sombrero::io {

/// Throws InputError if it is from a newer format version.
std::optional<Hdf5Node> find_saved_run(const Hdf5Node& root);

/// `file` holds the snapshot's particles, by type as in `runs`. Puts them back in their own order and units,
/// and adds the scene, the rigid halos and the solver's state.
void read_saved_run(const Hdf5Node& group, const std::vector<TypeRun>& runs, const std::string& row_column,
                    ParticleFile& file);

/// `type_of` gives the PartType group that each component was written to.
void write_saved_run(const Hdf5Node& root, const Scene& scene, const Snapshot& snapshot,
                     bool ids_were_renumbered, int (*type_of)(Component));

}  // namespace sombrero::io
