#pragma once

#include <fmt/format.h>

#include <map>

#include "particles/carried_dataset.h"
#include "sombrero/core/snapshot.h"

namespace sombrero::io {

/// The values of FileExtras::header that a table states in its comments.
inline bool is_table_header_value(std::string_view name) {
  return name == "Redshift" || name == "Omega0" || name == "OmegaLambda" || name == "OmegaBaryon" ||
         name == "HubbleParam";
}

/// The datasets that came with the particles, as a table's last columns. Their names start with "input_", so
/// that none is read back as a mass, a velocity or a time.
class CarriedColumns {
 public:
  explicit CarriedColumns(const Snapshot& snapshot);

  /// Whether a table includes the dataset: not if it is too wide, or out of date.
  static bool holds(const CarriedDataset& dataset, const Snapshot& snapshot);

  /// Both put a comma before each cell.
  [[nodiscard]] std::string header() const;
  void format_row(fmt::appender out, std::size_t particle) const;

 private:
  /// The datasets of one name, from all the types.
  struct Block {
    std::vector<const CarriedDataset*> datasets;
    std::size_t width = 0;
  };

  std::span<const double> rows_;
  std::map<std::string, Block> blocks_;
};

}  // namespace sombrero::io
