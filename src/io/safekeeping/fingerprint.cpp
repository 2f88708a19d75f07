#include "io/safekeeping/fingerprint.h"

#include "scene/run_record.h"
#include "sombrero/core/errors.h"
#include "sombrero/io/input_file.h"

namespace sombrero::io {

// FNV-1a, since std::hash may change between builds.
std::uint64_t fingerprint_of_text(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return 2 + hash % (OutputMarks::kLimit - 2);
}

std::uint64_t fingerprint_of_file(const Path& path) {
  constexpr std::uint64_t kPieces = 64;
  constexpr std::uint64_t kPieceSize = 4096;
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return 0;
  try {
    const InputFile file(path);
    std::string pieces = std::to_string(file.size());
    for (std::uint64_t at = 0; at < file.size(); at += std::max(file.size() / kPieces, kPieceSize))
      pieces += file.read(at, kPieceSize);
    return fingerprint_of_text(pieces);
  } catch (const InputError&) {
    return 0;
  }
}

}  // namespace sombrero::io
