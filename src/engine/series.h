#pragma once

#include <vector>

#include "sombrero/io/files.h"

namespace sombrero {

/// The snapshots that are numbered as this one is, in order: snap_000, snap_001... They may each lie in a
/// folder of the same number. A snapshot in several parts is listed once, by its first. A file with no number
/// is its own series.
///
/// For a folder it is the longest series inside, and InputError if there is none.
std::vector<io::Path> series_of(const io::Path& path);

/// "out/snap.hdf5" and 7 give "out/snap_007.hdf5".
io::Path numbered_path(const io::Path& path, std::int64_t number);

}  // namespace sombrero
