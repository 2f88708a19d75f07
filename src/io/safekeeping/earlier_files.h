#pragma once

// Keeping the results that a new one would replace, in the folders earlier-runs/1, earlier-runs/2...

#include <functional>
#include <map>

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

/// Whether it is a regular file with something in it.
bool holds_result(const Path& path);

/// A new folder beside each of some files, so that moving one is a renaming. All have the same number, and
/// those that stay empty are removed. Failures are InputError.
class AsideFolders {
 public:
  explicit AsideFolders(const std::vector<Path>& files);
  AsideFolders(const AsideFolders&) = delete;
  AsideFolders& operator=(const AsideFolders&) = delete;
  ~AsideFolders();

  void move(const Path& file) const;
  void copy(const Path& file) const;

  /// A file that has no such folder beside it goes to the first.
  [[nodiscard]] std::string place_of(const Path& file) const;
  [[nodiscard]] std::string names() const;

 private:
  std::map<Path, Path> folders_;  // by the folder that the files are in
};

/// Calls `write`, which replaces `files` through an OutputFile, and keeps what they held unless `overwrite`.
/// Nothing is kept if they end as they were. Returns the notes of `write`, and one that says where the first
/// file went. Other runs are kept off them meanwhile.
Notes keeping_earlier(const std::vector<Path>& files, bool overwrite, const std::function<Notes()>& write);

}  // namespace sombrero::io
