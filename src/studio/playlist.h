#pragma once

#include "sombrero/engine/loading.h"

namespace sombrero::studio {

/// The numbered series of snapshots that an input file belongs to, and that file's index in it.
struct Playlist {
  Playlist() = default;
  /// The playlist is empty unless `input` is a particle file in a numbered series.
  explicit Playlist(const Source& input);

  /// Reads one file's particles, subsampled if the scene asks for fewer than the opened file had. They are
  /// sorted by id, so that an index means the same particle in every file. `warnings` receives any
  /// inconsistencies in the file.
  [[nodiscard]] Snapshot read(std::size_t index, const Scene& scene,
                              std::vector<std::string>* warnings = nullptr) const;

  std::vector<io::Path> files;
  std::size_t opened = 0;
  std::int64_t opened_count = 0;      // the number of particles in the opened file
  bool keeps_stored_numbers = false;  // whether a cosmological snapshot's factors of a and h were left in
};

}  // namespace sombrero::studio
