#pragma once

#include "sombrero/io/files.h"

namespace sombrero::io {

/// The file that writing to `path` would write: the final target of its symbolic links, which may not exist.
inline Path link_target(Path path) {
  constexpr int kMaxLinks = 40;  // the system's own limit
  std::error_code unknown;
  for (int links = 0; links < kMaxLinks && std::filesystem::is_symlink(path, unknown); ++links)
    path = path.parent_path() / std::filesystem::read_symlink(path, unknown);
  return path;
}

/// A canonical path, the same for every way of naming the file.
inline Path resolved(const Path& path) {
  std::error_code error;
  const Path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(link_target(path), error), error);
  return error || real.empty() ? path : real;
}

}  // namespace sombrero::io
