#pragma once

#include "io/file_conventions.h"
#include "io/hdf5/hdf5_node.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// The units of the HDF5 that is written for a scene. yt assumes kpc, km/s and 1e10 solar masses whatever a
/// file states, so galactic scenes are stored in those. Every other keeps its numbers.
struct StoredUnits {
  double mass_divisor = 1;
  double gravity = 1;
  CgsUnits cgs;

  StoredUnits(const Scene& scene, const Snapshot& snapshot);
};

/// The unit that a dataset states for itself.
std::optional<double> cgs_factor_of(const Hdf5Node& dataset);

/// The unit of length that the groups beside the particles state.
std::optional<double> stated_length_unit(const Hdf5Node& root);

/// Sets the scene's units and G. `on_datasets` is zero for each that no dataset states. Notes them unless
/// they are stated, and GADGET's own. Returns whether they were found to have no factors of h.
bool read_units(const Hdf5Node& root, const CgsUnits& on_datasets, const MeanDensity& density,
                ParticleFile& file);

}  // namespace sombrero::io
