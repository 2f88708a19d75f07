#pragma once

#include "sombrero/engine/loading.h"

namespace sombrero::studio {

/// The files of the numbered series that an input belongs to, with its own place among them.
struct Playlist {
  Playlist() = default;
  /// Empty unless it is a particle file with numbered neighbours.
  explicit Playlist(const Source& input);

  /// One file's particles, thinned if the scene asked for fewer than the first had. They are ordered by id,
  /// so that a place in the list is the same particle in every file. `warnings` gets what does not add up in
  /// it.
  [[nodiscard]] Snapshot read(std::size_t index, const Scene& scene,
                              std::vector<std::string>* warnings = nullptr) const;

  std::vector<io::Path> files;
  std::size_t opened = 0;
  std::int64_t opened_count = 0;      // of particles
  bool keeps_stored_numbers = false;  // whether a cosmological snapshot's factors of a and h were left in
};

}  // namespace sombrero::studio
