#pragma once

#include <optional>

#include "sombrero/core/particles.h"

namespace sombrero {

/// Where the particles of one set are in another, by their ids. Rows shift when bodies merge or are removed.
class RowMap {
 public:
  RowMap(const Particles& from, const Particles& to);

  /// Whether every particle is still in its row. Others may have been added after them.
  [[nodiscard]] bool keeps_rows() const { return rows_.empty(); }
  /// Nothing if that particle is gone.
  [[nodiscard]] std::optional<std::uint32_t> operator()(std::size_t row) const;

  /// Copies values to their particles' new rows.
  template <class Value>
  void carry(const std::vector<Value>& from, std::vector<Value>& to) const {
    for (std::size_t row = 0; row < from.size(); ++row) {
      if (const std::optional<std::uint32_t> found = (*this)(row)) to[*found] = from[row];
    }
  }

 private:
  std::size_t size_;
  std::vector<std::optional<std::uint32_t>> rows_;
};

}  // namespace sombrero
