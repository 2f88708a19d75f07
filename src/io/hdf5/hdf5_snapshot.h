#pragma once

// GADGET-style HDF5, as written by GADGET, AREPO, SWIFT and cut-out tools. Our files add a group: see
// saved_run.h.

#include "sombrero/io/particle_file.h"

namespace sombrero::io {

bool is_hdf5(const InputFile& file);
/// Zero for a file without particles, such as a halo catalogue.
std::int64_t hdf5_part_count(const InputFile& file);
ParticleFile read_hdf5(const InputFile& file);

inline constexpr std::array kHeaderFlags = {"Flag_Sfr",    "Flag_Cooling",  "Flag_StellarAge",
                                            "Flag_Metals", "Flag_Feedback", "Flag_Entropy_ICs"};
/// Whether write_hdf5() itself sets this attribute in /Header.
bool is_own_header_attribute(std::string_view name);

void write_hdf5(OutputFile& file, const Scene& scene, const Snapshot& snapshot, const WriteOptions& options,
                Notes& notes);

}  // namespace sombrero::io
