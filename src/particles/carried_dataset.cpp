#include "particles/carried_dataset.h"

#include <algorithm>
#include <numeric>
#include <string_view>

namespace sombrero {
namespace {

/// Whether the dataset's name stands for the present value of one of the quantities, and not a past value.
bool names_present(std::string_view name, std::initializer_list<std::string_view> quantities) {
  const auto names_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return name.find(word) != std::string::npos; });
  };
  return names_any(quantities) &&
         (names_any({"Rate"}) || !names_any({"Birth", "Formation", "Initial", "Last", "Max"}));
}

}  // namespace

std::size_t CarriedDataset::row_bytes() const {
  return std::accumulate(row_shape.begin(), row_shape.end(), width_of(type), std::multiplies());
}

const std::byte* CarriedDataset::find(std::size_t row) const {
  const auto after = std::ranges::upper_bound(pieces, row, {}, &Piece::first_row);
  if (after == pieces.begin()) return nullptr;
  const Piece& piece = *(after - 1);
  const std::size_t index = row - piece.first_row;
  const std::size_t bytes = row_bytes();
  return index < piece.values.size() / bytes ? &piece.values[index * bytes] : nullptr;
}

bool CarriedDataset::has_any_of(std::span<const std::size_t> sorted_rows) const {
  return std::ranges::any_of(pieces, [&](const Piece& piece) {
    const auto next = std::lower_bound(sorted_rows.begin(), sorted_rows.end(), piece.first_row);
    return next != sorted_rows.end() && find(*next) != nullptr;
  });
}

bool CarriedDataset::depends_on_positions() const {
  return names_present(
      name, {"Coordinates", "Position", "Velocit", "Potential", "Acceleration", "BindingEnergy",
             "TidalTensor", "Softening", "TimeStep", "Densit", "Pressure", "Volume", "SmoothingLength",
             "Hsml", "CenterOfMass", "Divergence", "Gradient", "VelDisp"});
}

bool CarriedDataset::depends_on_heat() const {
  return names_present(name, {"InternalEnerg", "Temperature", "Entrop", "StarFormationRate"});
}

}  // namespace sombrero
