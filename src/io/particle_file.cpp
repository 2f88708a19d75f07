#include "sombrero/io/particle_file.h"

#include "io/comoving.h"
#include "io/gadget/gadget.h"
#include "io/hdf5/hdf5_snapshot.h"
#include "io/losses.h"
#include "io/npy/npy.h"
#include "io/particle_export.h"
#include "io/physics_statements.h"
#include "io/signed_text.h"
#include "io/table/horizons.h"
#include "io/table/table.h"
#include "io/tipsy/tipsy.h"
#include "io/tipsy/tipsy_parameters.h"
#include "io/unread_formats.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

ParticleFile read_as(FileFormat format, const InputFile& file, std::string_view columns) {
  switch (format) {
    case FileFormat::hdf5:
      return read_hdf5(file);
    case FileFormat::gadget:
      return read_gadget(file);
    case FileFormat::tipsy:
      return read_tipsy(file);
    case FileFormat::table:
      break;
  }
  refuse_unread_formats(file);
  if (is_horizons(file)) return read_horizons(file);
  return is_npy(file) ? read_npy(file, columns) : read_table(file, columns);
}

Snapshot merging_stars(Snapshot snapshot) {
  for (Component& component : snapshot.particles.component) component = with_stars_together(component);
  return snapshot;
}

}  // namespace

FileFormat format_of(const InputFile& file) {
  // TIPSY has no signature, so it is tried after a complete GADGET header and before a damaged one.
  if (is_hdf5(file)) return FileFormat::hdf5;
  if (has_gadget_header(file)) return FileFormat::gadget;
  if (is_tipsy(file)) return FileFormat::tipsy;
  return starts_as_gadget(file) ? FileFormat::gadget : FileFormat::table;
}

ParticleFile read_particles(const InputFile& file, std::string_view columns) {
  const FileFormat format = format_of(file);
  if (format != FileFormat::table && !columns.empty())
    throw InputError("{}: this is not a text table, so --columns does not apply", file.name());
  if (format != FileFormat::hdf5 && !has_gadget_header(file)) refuse_fortran_formats(file);
  ParticleFile result = read_as(format, file, columns);
  result.format = format;
  if ((format == FileFormat::gadget || format == FileFormat::tipsy) && file.is_on_disk())
    read_physics_file(file.name(), result);
  if (!result.has_whole_scene && result.snapshot.extras && result.snapshot.extras->is_comoving)
    result.scene.cosmology.from_file = true;
  return result;
}

std::int64_t part_count(const Path& path) {
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return 0;
  try {
    const InputFile file(path);
    const FileFormat format = format_of(file);
    if (format == FileFormat::hdf5) return hdf5_part_count(file);
    if (format == FileFormat::gadget) return gadget_part_count(file);
    return format == FileFormat::tipsy ? 1 : 0;
  } catch (const InputError&) {
    return 0;
  }
}

std::optional<FileFormat> format_named_by(const Path& path) {
  const std::string ending = ending_of(path);
  if (ending == ".hdf5" || ending == ".h5" || ending == ".hdf") return FileFormat::hdf5;
  if (ending == ".gadget") return FileFormat::gadget;
  if (ending == ".tipsy" || ending == ".std") return FileFormat::tipsy;
  if (ending == ".csv") return FileFormat::table;
  return std::nullopt;
}

std::vector<Path> files_written(const Path& path, FileFormat format) {
  if (format == FileFormat::hdf5 || format == FileFormat::table) return {path};
  std::vector<Path> paths = {path};
  if (format == FileFormat::tipsy) paths.push_back(tipsy_ids_path(path));
  // Only some snapshots have these companion files, which the next write replaces or removes.
  if (format == FileFormat::tipsy && is_unedited(tipsy_parameters_path(path)))
    paths.push_back(tipsy_parameters_path(path));
  if (std::error_code missing; std::filesystem::exists(physics_path(path), missing))
    paths.push_back(physics_path(path));
  return paths;
}

Notes write_particles(const Path& path, FileFormat format, const Scene& scene, const Snapshot& snapshot,
                      const WriteOptions& options) {
  if (scene.cosmology.expands() && snapshot.scale_factor == 0)
    throw InputError("{}: the scene expands, and the snapshot has no scale_factor", path.string());
  if (scene.cosmology.expands() && (format == FileFormat::gadget || format == FileFormat::tipsy)) {
    const StoredCosmologicalRun stored(format, scene, snapshot);
    Notes notes = write_particles(path, format, stored.scene, stored.snapshot, options);
    notes.emplace_back("it has this format's factors of a and h");
    return notes;
  }
  Notes notes;
  WrittenNames written;
  OutputFile file(path);
  if (format == FileFormat::hdf5) {
    write_hdf5(file, scene, snapshot, options, notes);
  } else if (format == FileFormat::gadget && options.stars_together) {
    written = write_gadget(file, scene, merging_stars(snapshot), notes);
  } else if (format == FileFormat::gadget) {
    written = write_gadget(file, scene, snapshot, notes);
  } else if (format == FileFormat::tipsy) {
    written = write_tipsy(file, path, scene, snapshot, notes);
  } else {
    write_table(file, scene, snapshot);
  }
  if (format == FileFormat::gadget || format == FileFormat::tipsy) {
    file.finish();  // so that a full disk leaves both old files intact
    if (!file.draft().empty()) write_physics_file(path, scene, snapshot, notes);
  }
  file.commit();
  note_losses(format, scene, snapshot, options, written, notes);
  return notes;
}

}  // namespace sombrero::io
