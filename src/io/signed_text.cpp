#include "io/signed_text.h"

#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

constexpr std::string_view kSignature = " Written by Sombrero, which keeps this file once it is edited. ";

}  // namespace

// Another standard library may hash differently. The file then counts as edited, which is the safe side.
std::string signed_text(std::string text, char comment) {
  return text += fmt::format("{}{}{:016x}\n", comment, kSignature, std::hash<std::string>()(text));
}

bool is_unedited(const Path& path) {
  constexpr std::uintmax_t kLargest = 1 << 26;
  if (std::error_code missing; std::filesystem::file_size(path, missing) > kLargest || missing) return false;
  try {
    const std::string text = read_file(path);
    const std::size_t position = text.rfind(kSignature);
    return position != std::string::npos && position > 0 &&
           text == signed_text(text.substr(0, position - 1), text[position - 1]);
  } catch (const InputError&) {
    return false;
  }
}

bool may_replace(const Path& path) {
  std::error_code missing;
  return !std::filesystem::exists(std::filesystem::symlink_status(path, missing)) || is_unedited(path);
}

}  // namespace sombrero::io
