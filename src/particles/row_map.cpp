#include "particles/row_map.h"

#include <algorithm>
#include <unordered_map>

namespace sombrero {

RowMap::RowMap(const Particles& from, const Particles& to) : size_(from.size()) {
  if (&from == &to || std::ranges::mismatch(from.id, to.id).in1 == from.id.end()) return;
  std::unordered_map<std::int64_t, std::uint32_t> row_of(to.size());
  for (std::uint32_t row = 0; row < to.size(); ++row) row_of.emplace(to.id[row], row);
  rows_.resize(size_);
  for (std::size_t row = 0; row < size_; ++row) {
    if (const auto found = row_of.find(from.id[row]); found != row_of.end()) rows_[row] = found->second;
  }
}

std::optional<std::uint32_t> RowMap::operator()(std::size_t row) const {
  if (row >= size_) return std::nullopt;
  return keeps_rows() ? static_cast<std::uint32_t>(row) : rows_[row];
}

}  // namespace sombrero
