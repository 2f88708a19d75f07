#pragma once

// What GADGET's binary and HDF5 snapshots have in common: particle types, the header's meaning, and parts.

#include "io/file_conventions.h"
#include "numerics/force_setup.h"
#include "sombrero/io/particle_file.h"

namespace sombrero::io {

inline constexpr int kGadgetTypes = 6;
inline constexpr int kMaxGadgetTypes = 16;  // later codes add more types

/// Saved runs rely on this mapping to restore their particles' order, so it must never change.
int gadget_type_of(Component component);

struct GadgetHeader {
  std::vector<double> masses;  // by type; 0 when each particle has its own
  double time = 0;
  double redshift = 0;
  double omega_matter = 0;
  Vec3 box{0};
  std::optional<bool> is_cosmological;  // set only if the file states it
  std::int64_t parts = 1;
};

/// The time in a cosmological header is the scale factor.
bool is_cosmological(const GadgetHeader& header);

/// Consecutive particles of one type.
struct TypeRun {
  int type = 0;
  IndexRange range;
};

/// Sets the components, the time and the dimensions, and notes what it assumed.
void interpret_header(const GadgetHeader& header, const std::vector<TypeRun>& runs, std::string_view name,
                      ParticleFile& file);

/// "snap.3" and "snap.3.hdf5" are part 3 of "snap".
struct PartName {
  std::string before;
  std::int64_t number = 0;
  std::string after;

  static std::optional<PartName> of(const Path& path);
  [[nodiscard]] Path path_of(std::int64_t part) const;
};

/// The path of every part of the snapshot, in order. They are also added to `file`'s companions. Empty if
/// `input` is a single file.
std::vector<Path> find_parts(const InputFile& input, const GadgetHeader& header, ParticleFile& file);

/// Throws InputError if a part is from another snapshot.
void check_same_snapshot(const GadgetHeader& part, std::string_view part_name, const GadgetHeader& header,
                         std::string_view name);

}  // namespace sombrero::io
