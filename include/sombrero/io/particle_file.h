#pragma once

// Particle files of every format. docs/files.md describes them.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"
#include "sombrero/io/input_file.h"

namespace sombrero::io {

enum class FileFormat { table, hdf5, gadget, tipsy };

using Notes = std::vector<std::string>;

struct ParticleFile {
  Scene scene;  // the defaults, changed by whatever the file states
  Snapshot snapshot;
  Notes notes;  // what was assumed, to tell the user
  FileFormat format = FileFormat::table;
  bool has_whole_scene = false;  // true for a saved run
  std::vector<Path> companions;  // the other files that were read: parts, ids and parameters
  Notes warnings = {};           // inconsistencies that may make the result wrong
};

/// Identifies the format by content. Anything that is not a known binary format counts as a table.
FileFormat format_of(const InputFile& file);

/// `columns` overrides a table's header. Errors are InputError, and name the file and the location in it.
ParticleFile read_particles(const InputFile& file, std::string_view columns = "");

/// How many files hold the snapshot that this one belongs to, by its header. Zero if it is not a GADGET, HDF5
/// or TIPSY snapshot that can be read.
std::int64_t part_count(const Path& path);

/// Empty if the ending names no format.
std::optional<FileFormat> format_named_by(const Path& path);

/// The files that write_particles() makes, `path` first.
std::vector<Path> files_written(const Path& path, FileFormat format);

struct WriteOptions {
  /// In HDF5 and GADGET, writes discs, bulges and tracers as type 4, which pynbody and yt treat as stars.
  /// Otherwise they are types 2 and 3.
  bool stars_together = true;
  /// Each particle's potential, for HDF5. May be empty.
  std::span<const double> potential = {};
  /// Adds ra, dec, distance, pmra, pmdec and radial_velocity to a table.
  bool sky = false;
};

/// Throws InputError, which starts with `option`, unless a file of this scene can have sky columns.
void require_sky_columns(const Path& path, FileFormat format, const Scene& scene, std::string_view option);

/// Atomic, as OutputFile is. The notes say what was rescaled, and what the format cannot hold.
Notes write_particles(const Path& path, FileFormat format, const Scene& scene, const Snapshot& snapshot,
                      const WriteOptions& options = {});

}  // namespace sombrero::io
