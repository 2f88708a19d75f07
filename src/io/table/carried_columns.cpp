#include "io/table/carried_columns.h"

#include <algorithm>
#include <cstring>

#include "particles/file_extras.h"

namespace sombrero::io {
namespace {

std::size_t numbers_in_a_row(const CarriedDataset& dataset) {
  return dataset.row_bytes() / width_of(dataset.type);
}

}  // namespace

bool CarriedColumns::holds(const CarriedDataset& dataset, const Snapshot& snapshot) {
  constexpr std::size_t kMaxWidth = 32;
  const FileExtras& extras = *snapshot.extras;
  return !dataset.pieces.empty() && !dataset.is_derived && numbers_in_a_row(dataset) <= kMaxWidth &&
         (extras.time == snapshot.time || !dataset.depends_on_positions()) &&
         !snapshot.particles.optional_column(extras.row_column).empty();
}

CarriedColumns::CarriedColumns(const Snapshot& snapshot) {
  if (!snapshot.extras) return;
  rows_ = snapshot.particles.optional_column(snapshot.extras->row_column);
  for (const CarriedDataset& dataset : snapshot.extras->datasets) {
    if (!holds(dataset, snapshot)) continue;
    Block& block = blocks_[dataset.name];
    block.datasets.push_back(&dataset);
    block.width = std::max(block.width, numbers_in_a_row(dataset));
  }
}

std::string CarriedColumns::header() const {
  std::string text;
  for (const auto& [dataset, block] : blocks_) {
    std::string name = "input_" + dataset;
    const auto may_separate_cells = [](unsigned char c) {
      return c <= ' ' || std::strchr(",;|\"'/#()[]{}", c) != nullptr;
    };
    std::ranges::replace_if(name, may_separate_cells, '_');
    for (std::size_t k = 0; k < block.width; ++k)
      text += block.width == 1 ? fmt::format(",{}", name) : fmt::format(",{}_{}", name, k);
  }
  return text;
}

void CarriedColumns::format_row(fmt::appender out, std::size_t particle) const {
  for (const auto& [name, block] : blocks_) {
    std::size_t cells = 0;
    for (const CarriedDataset* dataset : block.datasets) {
      const std::byte* const values = dataset->find(row_named_by(rows_[particle]));
      if (values == nullptr) continue;
      visit_number_type(dataset->type, [&]<class T>(T value) {
        for (; cells < numbers_in_a_row(*dataset); ++cells) {
          std::memcpy(&value, values + cells * sizeof(T), sizeof(T));
          fmt::format_to(out, ",{}", +value);
        }
      });
      break;
    }
    for (; cells < block.width; ++cells) fmt::format_to(out, ",nan");
  }
}

}  // namespace sombrero::io
