#pragma once

// What a run knows of its own past, and hands on in the files that it saves.

#include <map>

#include "scene/run_record.h"
#include "sombrero/engine/saving.h"

namespace sombrero {

/// A file as it was at some time.
struct FileFingerprint {
  std::string path;               // with links resolved
  std::uint64_t fingerprint = 0;  // 0 if there was no such file

  static FileFingerprint of(const io::Path& path);
  bool operator==(const FileFingerprint&) const = default;
};

/// The files that hold a run's earlier states. Saving replaces these, and keeps a copy of any other.
struct RunFiles {
  FileFingerprint resumed;  // empty once the run's particles or physics differ from that file's
  std::map<std::string, std::uint64_t> saved;  // fingerprints, by resolved path

  /// Whether the file is still as this run saved it, or as it was resumed from.
  [[nodiscard]] bool contains(const io::Path& path) const;
  /// Lets saving replace the file as it now is.
  void add(const io::Path& path);
};

/// The default is a new run's. Only HDF5 stores it.
struct RunHistory {
  RunRecord record = {.outputs = OutputMarks()};
  std::int64_t snapshots_written = 0;
};

struct SaveOptions {
  bool overwrite = false;      // keeps no copy of another run's file
  bool stars_together = true;  // as in io::WriteOptions
  bool sky = false;            // likewise
};

/// As save_run(), with the run's history.
io::Notes save_recorded_run(const io::Path& path, Simulation& simulation, const View& view,
                            const RunHistory& history, const SaveOptions& options);

}  // namespace sombrero
