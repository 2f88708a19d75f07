#include "particles/file_extras.h"

#include <atomic>
#include <numeric>

#include "particles/columns.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

FileExtras& own_extras(Snapshot& snapshot) {
  if (snapshot.extras.use_count() != 1)
    snapshot.extras = std::make_shared<FileExtras>(snapshot.extras ? *snapshot.extras : FileExtras());
  return *std::const_pointer_cast<FileExtras>(snapshot.extras);
}

std::optional<double> carried_value(const Snapshot& snapshot, std::string_view name) {
  if (!snapshot.extras) return std::nullopt;
  const auto found = snapshot.extras->header.find(name);
  if (found == snapshot.extras->header.end() || found->second.empty()) return std::nullopt;
  return found->second.front();
}

void relabel_time(Snapshot& snapshot, double time) {
  if (snapshot.extras && snapshot.extras->time == snapshot.time) own_extras(snapshot).time = time;
  snapshot.time = time;
}

void number_rows(FileExtras& extras, Particles& particles) {
  static std::atomic<int> readings = 0;
  extras.row_column = "row in file " + std::to_string(++readings);
  std::vector<double>& rows = make_optional_column(particles, extras.row_column);
  std::iota(rows.begin(), rows.end(), 0.0);
}

}  // namespace sombrero
