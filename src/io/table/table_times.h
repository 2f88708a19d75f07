#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sombrero/core/particles.h"

namespace sombrero::io {

/// Detects a table that lists its particles at several times, which would otherwise be read as one snapshot.
class TableTimes {
 public:
  /// Call it for each row in turn, if there is a time column.
  void see(std::string_view time);

  /// Keeps only the first time's rows, if the others are clearly the same particles. Returns a warning, which
  /// may be empty. `has_ids` is whether the ids came from the table. Throws InputError if it cannot decide.
  std::string keep_first_time(Particles& particles, bool has_ids, std::string_view column) const;

 private:
  std::vector<std::size_t> hashes_;  // times may be dates, so they are compared as text
  std::string first_;
};

}  // namespace sombrero::io
