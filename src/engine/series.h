#pragma once

#include <vector>

#include "sombrero/io/files.h"

namespace sombrero {

/// The series of numbered snapshots that `path` belongs to, in order: snap_000, snap_001... Each may be in a
/// folder with the same number. A snapshot in several parts is listed once, by its first part. A file with no
/// number is a series of one.
///
/// For a folder, returns the longest series inside, or throws InputError if there is none.
std::vector<io::Path> series_of(const io::Path& path);

/// "out/snap.hdf5" and 7 give "out/snap_007.hdf5".
io::Path numbered_path(const io::Path& path, std::int64_t number);

}  // namespace sombrero
