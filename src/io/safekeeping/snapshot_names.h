#pragma once

// The numbers in the names of a run's snapshots and of the folders of earlier runs.

#include <charconv>
#include <optional>

#include "sombrero/io/files.h"

namespace sombrero::io {

inline std::optional<std::int64_t> whole_number_in(std::string_view digits) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  const bool is_whole = error == std::errc() && end == digits.data() + digits.size() && number >= 0;
  return is_whole ? std::optional(number) : std::nullopt;
}

/// The N of stem_N.ending, if that is the file's name and `base` is stem.ending.
inline std::optional<std::int64_t> snapshot_number(const Path& file, const Path& base) {
  const std::string prefix = base.stem().string() + '_';
  const std::string stem = file.stem().string();
  if (file.extension() != base.extension() || !stem.starts_with(prefix)) return std::nullopt;
  return whole_number_in(std::string_view(stem).substr(prefix.size()));
}

/// The stem.ending of stem_N.ending, or empty if the file is not named so.
inline Path series_base_of(const Path& file) {
  const std::string stem = file.stem().string();
  const Path base = file.parent_path() / (stem.substr(0, stem.rfind('_')) + file.extension().string());
  return snapshot_number(file, base) ? base : Path();
}

}  // namespace sombrero::io
