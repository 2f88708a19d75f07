#include "sombrero/io/particle_file.h"

#include "io/binary.h"
#include "io/comoving.h"
#include "io/gadget/gadget.h"
#include "io/hdf5/hdf5_snapshot.h"
#include "io/losses.h"
#include "io/npy/npy.h"
#include "io/particle_export.h"
#include "io/physics_statements.h"
#include "io/signed_text.h"
#include "io/table/horizons.h"
#include "io/table/sky_catalogue.h"
#include "io/table/table.h"
#include "io/tipsy/tipsy.h"
#include "io/tipsy/tipsy_parameters.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

struct UnreadFormat {
  std::string_view signature;
  std::string_view refusal;
};

constexpr std::string_view kCompressed = "this file is compressed; unpack it first";
constexpr std::string_view kWorkbook = "this is a workbook or an archive; save it as CSV, or unpack it";
constexpr std::string_view kNemo =
    "this is a NEMO snapshot, which is not read; write it as text with `snapprint options=m,x,y,z,vx,vy,vz`";

constexpr std::array kUnreadFormats = {
    UnreadFormat{"\x1F\x8B", kCompressed}, UnreadFormat{"\xFD\x37zXZ", kCompressed},
    UnreadFormat{"\x28\xB5\x2F\xFD", kCompressed}, UnreadFormat{"BZh91AY", kCompressed},
    UnreadFormat{"PK\x03\x04", kWorkbook}, UnreadFormat{"\xD0\xCF\x11\xE0", kWorkbook},
    // NEMO's magic numbers for a single and a plural item, in either byte order.
    UnreadFormat{"\x92\x09", kNemo}, UnreadFormat{"\x92\x0B", kNemo}, UnreadFormat{"\x09\x92", kNemo},
    UnreadFormat{"\x0B\x92", kNemo},
    // NEMO's items as text, which tsf prints and AMUSE writes.
    UnreadFormat{"set SnapShot", kNemo}, UnreadFormat{"char History[", kNemo},
    UnreadFormat{"char Headline[", kNemo},
    UnreadFormat{"(Particle", "this is a Starlab snapshot, which is not read; save its particles as CSV"},
    UnreadFormat{"REBOUND Binary", "this is a REBOUND archive, which is not read; save its particles as CSV"},
    UnreadFormat{"SIMPLE  =",
                 "this is a FITS file, which is not read; save its table as CSV, with astropy or TOPCAT"},
    UnreadFormat{"PAR1\x15", "this is a Parquet file, which is not read; save its table as CSV"},
    UnreadFormat{"<?xml", "this is XML, such as a VOTable, which is not read; save its table as CSV"}};

/// If the file is in a known but unsupported format, throws InputError with the format's name and a
/// workaround.
void refuse_unread_formats(const InputFile& file) {
  const std::string start = file.read(0, 256);
  if (start.starts_with("PK\x03\x04") && start.find(".npy") != std::string::npos) {
    throw InputError("{}: this is a NumPy .npz archive; unzip it, or save one array with numpy.save",
                     file.name());
  }
  for (const UnreadFormat& format : kUnreadFormats) {
    if (start.starts_with(format.signature)) throw InputError("{}: {}", file.name(), format.refusal);
  }
}

/// The same for Phantom's and NBODY6's Fortran records, which could pass for the start of TIPSY or GADGET.
void refuse_fortran_formats(const InputFile& file) {
  constexpr std::uint32_t kPhantomMark = 60769;  // the first integer of its dumps, and of sphNG's
  const std::string start = file.read(0, 24);
  for (const std::endian order : kByteOrders) {
    const Bytes bytes{start, order};
    const auto length = bytes.at<std::uint32_t>(0);
    if (length <= 64 && bytes.at<std::uint32_t>(4) == kPhantomMark)
      throw InputError(
          "{}: this is a Phantom dump, which is not read; write it as CSV with Sarracen or SPLASH",
          file.name());
    // The counts NTOT, MODEL, NRUN and NK; some versions have only three.
    if ((length == 16 || length == 12) && bytes.at<std::uint32_t>(4 + length) == length)
      throw InputError(
          "{}: this is NBODY6's OUT3 or conf.3, which is not read; save one time's particles as CSV",
          file.name());
  }
}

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
  ParticleFile result = read_stored_particles(file, columns);
  if (is_stored_catalogue(result.snapshot))
    place_catalogue(result.scene, galactic_centre_for_catalogue(result.scene, result.snapshot), file.name(),
                    result.snapshot, result.notes);
  return result;
}

ParticleFile read_stored_particles(const InputFile& file, std::string_view columns) {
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

void require_sky_columns(const Path& path, FileFormat format, const Scene& scene, std::string_view option) {
  if (format != FileFormat::table)
    throw InputError("{}: only a table has sky columns, and {} is not one; end its name in .csv", option,
                     path.string());
  require_sky(scene, option);
}

Notes write_particles(const Path& path, FileFormat format, const Scene& scene, const Snapshot& snapshot,
                      const WriteOptions& options) {
  if (options.sky) require_sky_columns(path, format, scene, "sky");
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
    write_table(file, scene, snapshot, options.sky);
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
