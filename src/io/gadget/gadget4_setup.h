#pragma once

// The files that let GADGET-4 continue a run from one of our HDF5 snapshots.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

struct Gadget4Setup {
  Path parameters_path;  // beside the snapshot, and never a file that someone has edited
  Path config_path;
  std::string parameters;
  std::string config;  // the options to compile with
  Notes notes;
  Notes warnings;

  /// `until` is in the scene's units. The scene's softening and step must be resolved. Throws InputError if
  /// GADGET-4 cannot reproduce the scene's physics, or cannot read a snapshot with that name.
  Gadget4Setup(const Path& snapshot_path, const Scene& scene, const Snapshot& snapshot, double until,
               bool stars_together = false);
};

}  // namespace sombrero::io
