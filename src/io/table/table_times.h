#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sombrero/core/particles.h"

namespace sombrero::io {

/// Notices a table that lists its particles at several times, which would all be taken as one moment's.
class TableTimes {
 public:
  /// For each row in turn, if there is a column of times.
  void see(std::string_view time);

  /// Keeps only the first time's rows, if the others are plainly the same particles. Returns a warning, or
  /// nothing. `has_ids` is whether the ids are the table's own. Throws InputError if it cannot tell.
  std::string settle(Particles& particles, bool has_ids, std::string_view column) const;

 private:
  std::vector<std::size_t> hashes_;  // times may be dates, so they are compared as text
  std::string first_;
};

}  // namespace sombrero::io
