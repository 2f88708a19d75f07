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

/// What a particle file held that the physics does not use. It follows the run, to be written out again.
struct FileExtras {
  /// By the names in GADGET's HDF5 header: Redshift, Omega0, OmegaLambda, HubbleParam and so on.
  std::map<std::string, std::vector<double>, std::less<>> header;
  /// What was in the file and could not be read in, in words. Every write names these as lost.
  std::vector<std::string> left_behind;

  /// Those of HDF5's groups, by the group's path.
  std::map<std::string, CarriedAttributes, std::less<>> attributes = {};
  std::vector<CarriedDataset> datasets = {};
  /// The optional column that gives each particle's row in the datasets, through any thinning, sorting or
  /// adding. Each reading has its own name, so that particles from another file cannot claim these rows.
  std::string row_column = {};
  CosmicScalings scalings = {};
  /// Whether the particles are a cosmological snapshot's, with those factors still in them.
  bool is_comoving = false;
  Vec3 box{0};  // the header's sides; zero along an axis that it leaves open
  /// If the file gives only some of its units, which they are, in words.
  std::string partial_units = {};
  /// Whether lengths and masses are over an h that the file does not state.
  bool is_over_unknown_h = false;

  // The file's, which tell whether the particles have changed since.
  std::optional<double> time = {};
  std::size_t count = 0;
};

struct Particles;
struct Snapshot;

/// The snapshot's extras, to be changed. They are made if it has none, and copied if others share them.
FileExtras& own_extras(Snapshot& snapshot);

/// Changes what the clock reads, without counting the particles as having moved.
void relabel_time(Snapshot& snapshot, double time);

/// Makes the row column, for particles that are still in the file's order.
void number_rows(FileExtras& extras, Particles& particles);

}  // namespace sombrero
