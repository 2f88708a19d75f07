#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "particles/carried_dataset.h"
#include "sombrero/core/vectors.h"

namespace sombrero {

/// A stored value is physical once multiplied by these powers of the scale factor and of h.
struct CosmicScaling {
  double a = 0;
  double h = 0;
};

struct CosmicScalings {
  CosmicScaling position;
  CosmicScaling velocity;
  CosmicScaling mass;
  CosmicScaling energy = {};  // thermal
};

inline constexpr CosmicScalings kGadgetScalings = {{1, -1}, {0.5, 0}, {0, -1}};

/// The contents of a particle file that the physics does not use. The run keeps them, to write them out
/// again.
struct FileExtras {
  /// By the names in GADGET's HDF5 header: Redshift, Omega0, OmegaLambda, HubbleParam and so on.
  std::map<std::string, std::vector<double>, std::less<>> header;
  /// Descriptions of what could not be read from the file. Every write reports these as lost.
  std::vector<std::string> left_behind;

  /// The attributes of HDF5 groups, by the group's path.
  std::map<std::string, CarriedAttributes, std::less<>> attributes = {};
  std::vector<CarriedDataset> datasets = {};
  /// The optional column that gives each particle's row in the datasets, through any thinning, sorting or
  /// adding. Each read of a file uses a new name, so that particles from another file cannot claim these
  /// rows.
  std::string row_column = {};
  CosmicScalings scalings = {};
  /// Whether the particles are a cosmological snapshot's, with those factors still in them.
  bool is_comoving = false;
  Vec3 box{0};  // the header's sides; zero along an axis that it leaves open
  /// If the file states only some of its units, a description of those.
  std::string partial_units = {};
  /// Whether lengths and masses are divided by an h that the file does not state.
  bool is_over_unknown_h = false;
  /// Whether the particles are a catalogue that has not been placed yet, as io/table/sky_catalogue.h
  /// explains.
  bool holds_sky_coordinates = false;
  /// Whether the ids are a catalogue's, which name real stars, and so are kept when it joins a scene.
  bool has_catalogue_ids = false;

  // The file's time and particle count, which tell whether the particles have changed since.
  std::optional<double> time = {};
  std::size_t count = 0;
};

struct Particles;
struct Snapshot;

/// The snapshot's extras, for writing. They are made if it has none, and copied if others share them.
FileExtras& own_extras(Snapshot& snapshot);

/// The first number of the header entry `name`, in the file that the snapshot came from.
std::optional<double> carried_value(const Snapshot& snapshot, std::string_view name);

/// Changes the snapshot's time, without counting the particles as having moved.
void relabel_time(Snapshot& snapshot, double time);

/// Makes the row column, for particles that are still in the file's order.
void number_rows(FileExtras& extras, Particles& particles);

}  // namespace sombrero
