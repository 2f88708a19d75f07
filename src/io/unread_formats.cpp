#include "io/unread_formats.h"

#include <array>

#include "io/binary.h"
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

}  // namespace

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

}  // namespace sombrero::io
