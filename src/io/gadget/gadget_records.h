#pragma once

// The framing of a GADGET binary file: Fortran records, each between two copies of its length. Format 2 also
// labels them.

#include "io/binary.h"
#include "io/gadget/gadget_conventions.h"
#include "particles/file_extras.h"

namespace sombrero::io {

inline constexpr std::uint32_t kGadgetHeaderBytes = 256;

/// A number in the classic header that is only passed through to the output, with its HDF5 name.
struct GadgetHeaderField {
  std::string_view name;
  std::size_t offset;
  bool is_flag;  // 0 or 1 in four bytes; the others are float64
};
inline constexpr std::array<GadgetHeaderField, 8> kGadgetHeaderFields = {{{"Redshift", 80, false},
                                                                          {"Flag_Sfr", 88, true},
                                                                          {"Flag_Feedback", 92, true},
                                                                          {"Flag_Cooling", 120, true},
                                                                          {"Omega0", 136, false},
                                                                          {"OmegaLambda", 144, false},
                                                                          {"HubbleParam", 152, false},
                                                                          {"Flag_Entropy_ICs", 192, true}}};

inline constexpr std::size_t kGadgetStars = 4;

/// A block with one number for each particle of some types.
struct GadgetColumn {
  std::string_view label;
  std::string_view dataset;
  unsigned types;  // a bit mask

  [[nodiscard]] constexpr bool has_type(std::size_t type) const { return (types >> type & 1) != 0; }
};
inline constexpr unsigned kOfGas = 1;
inline constexpr unsigned kOfStars = 1 << kGadgetStars;
/// The blocks that format 1 holds come first, in that format's order.
inline constexpr std::array kGadgetColumns = {GadgetColumn{"U", "InternalEnergy", kOfGas},
                                              GadgetColumn{"RHO", "Density", kOfGas},
                                              GadgetColumn{"HSML", "SmoothingLength", kOfGas},
                                              GadgetColumn{"AGE", "BirthTime", kOfStars},
                                              GadgetColumn{"Z", "Metallicity", kOfGas | kOfStars},
                                              GadgetColumn{"NE", "ElectronAbundance", kOfGas},
                                              GadgetColumn{"NH", "NeutralHydrogenAbundance", kOfGas},
                                              GadgetColumn{"SFR", "StarFormationRate", kOfGas},
                                              GadgetColumn{"POT", "Potential", ~0U}};
enum GadgetColumnIndex : std::size_t {
  kEnergyBlock,
  kDensityBlock,
  kSmoothingBlock,
  kAgeBlock,
  kMetalsBlock,
  kUnlabelledBlocks
};

struct GadgetRecord {
  std::string label;         // empty in format 1
  std::uint64_t offset = 0;  // of the record's contents
  std::uint64_t size = 0;
};

struct GadgetRecords {
  std::endian order = std::endian::little;
  GadgetHeader header;
  std::vector<std::uint64_t> counts;  // in this file, by type
  std::vector<std::uint32_t> totals;  // in all files, without the high words, which may be junk
  std::vector<GadgetRecord> blocks;   // the records after the header
  FileExtras extras;
  bool has_ages = false;  // according to the header's flags
  bool has_metals = false;

  /// Throws InputError unless every record is complete, and the file is large enough for the counts.
  explicit GadgetRecords(const InputFile& file);
};

}  // namespace sombrero::io
