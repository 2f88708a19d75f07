#pragma once

#include "io/file_conventions.h"
#include "io/hdf5/hdf5_node.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// The units in which a scene is written to HDF5. yt assumes kpc, km/s and 1e10 solar masses whatever a file
/// states, so galactic scenes are converted to those. Other scenes keep their values.
struct StoredUnits {
  double mass_divisor = 1;
  double gravity = 1;
  CgsUnits cgs;

  StoredUnits(const Scene& scene, const Snapshot& snapshot);
};

/// The unit that a dataset states for itself.
std::optional<double> cgs_factor_of(const Hdf5Node& dataset);

/// The unit of length that the metadata groups state.
std::optional<double> stated_length_unit(const Hdf5Node& root);

/// Sets the scene's units and G. In `on_datasets`, a unit is zero if no dataset states it. Adds a note unless
/// the file states GADGET's units. Returns true if the values turn out to have no factors of h.
bool read_units(const Hdf5Node& root, const CgsUnits& on_datasets, const MeanDensity& density,
                ParticleFile& file);

}  // namespace sombrero::io
