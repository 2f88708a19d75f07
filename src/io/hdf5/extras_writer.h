#pragma once

#include <set>

#include "io/hdf5/hdf5_node.h"
#include "particles/file_extras.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// Copies the input file's extra datasets and attributes to the output, where they are still valid.
class ExtrasWriter {
 public:
  ExtrasWriter(const Scene& scene, const Snapshot& snapshot);

  [[nodiscard]] const FileExtras& extras() const { return extras_; }
  [[nodiscard]] bool have_moved() const { return have_moved_; }

  /// Call these after writing the group's own contents, which they never overwrite.
  void write_header(const Hdf5Node& header) const;
  void write_datasets(const Hdf5Node& group, const std::vector<std::uint32_t>& members);

  /// The attributes that came with an optional column. Null if there were none.
  [[nodiscard]] const CarriedAttributes* attributes_of(std::string_view dataset, int type) const;
  /// Stores all the input's attributes under the saved run's group, where other programs will not see them
  /// and mistake this file for their own format.
  void write_source(const Hdf5Node& saved_run) const;
  void add_notes(Notes& notes) const;

 private:
  void write_dataset(const Hdf5Node& group, std::vector<const CarriedDataset*> sources,
                     const std::vector<std::size_t>& rows);

  const Snapshot& snapshot_;
  const FileExtras& extras_;
  bool have_moved_;
  bool has_same_forces_;
  bool gas_flows_;
  std::set<std::string> stale_;
  std::set<std::string> written_;
  std::set<std::string> clashing_;
  std::set<std::string> filled_;
};

}  // namespace sombrero::io
