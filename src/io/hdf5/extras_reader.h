#pragma once

#include <set>

#include "io/gadget/gadget_conventions.h"
#include "io/hdf5/hdf5_node.h"
#include "particles/file_extras.h"

namespace sombrero::io {

/// The attribute that marks a dataset as computed by this program, so that it is not carried to the output.
inline constexpr const char* kDerivedMark = "ComputedBySombrero";
/// GADGET's birth times, which in a cosmological run are scale factors.
inline constexpr const char* kFormationTime = "StellarFormationTime";
/// The dataset that holds each particle's type in its original file, when we write it as another type.
inline constexpr std::string_view kOriginalType = "OriginalType";

/// Collects everything in an HDF5 snapshot that the physics does not need. An error here never rejects the
/// file: whatever cannot be read is skipped, and its name is recorded.
class ExtrasReader {
 public:
  ExtrasReader(ParticleFile& file, bool is_saved_run, bool is_cosmological);

  /// Reads the datasets of one PartType group, except those named in `taken`.
  void read_type(const Hdf5Node& group, const TypeRun& run, const std::set<std::string>& taken);
  /// Call it while the particles are in the file's order, and have their components.
  void read_rest(const Hdf5Node& root, const std::vector<TypeRun>& runs);
  void leave_behind(std::string what);
  /// Attaches the extras to the snapshot, whose time must be final. `box` is the header's box.
  void finish(const Vec3& box);
  /// See FileExtras. It is known after read_rest().
  [[nodiscard]] const std::string& row_column() const { return extras_.row_column; }

 private:
  /// Calls visit() with the path and the node of each group and dataset below. `path` is empty, or ends in /.
  using Visit = std::function<void(const std::string& path, const Hdf5Node&)>;
  void walk(const Hdf5Node& group, const std::string& path,
            const std::function<bool(const std::string&)>& skips, const Visit& visit);
  void read_dataset(const std::string& path, const Hdf5Node& dataset, const TypeRun& run);
  bool read_column(const std::string& path, const Hdf5Node& dataset, const TypeRun& run);
  CarriedDataset& entry_for(CarriedDataset wanted, const Hdf5Node* source);
  void keep_attributes(const std::string& path, const Hdf5Node& group);
  void read_header(const Hdf5Node& root);
  void keep_original_types(const std::vector<TypeRun>& runs);

  ParticleFile& file_;
  bool is_saved_run_;
  bool is_cosmological_;
  FileExtras extras_;
  double bytes_left_;
  int objects_left_ = 0;  // a limit for one walk, since links may form a loop
};

}  // namespace sombrero::io
