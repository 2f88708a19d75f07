#include "sombrero/io/files.h"

#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "io/text_encoding.h"
#include "platform/files.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

void close_file(std::FILE* file) { std::fclose(file); }

}  // namespace

std::string read_file(const Path& path) {
  const std::unique_ptr<std::FILE, decltype(&close_file)> file(platform::open_to_read(path), close_file);
  std::string bytes;
  std::error_code unknown_size;
  if (const auto size = std::filesystem::file_size(path, unknown_size); !unknown_size) bytes.reserve(size);
  std::array<char, 1 << 16> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0)
    throw InputError("{}: cannot be read: {}", path.string(), std::strerror(errno));
  return bytes;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size();) {
    if (text[++at] != '\n') text[kept++] = '\n';
    const std::size_t end = std::min(text.find('\r', at), text.size());
    std::memmove(&text[kept], &text[at], end - at);
    kept += end - std::exchange(at, end);
  }
  text.resize(kept);
}

std::string plain_text(std::string bytes, std::string_view name) {
  const auto [file, start] = as_utf8(InputFile(std::string(name), std::move(bytes)));
  std::string text = file.read(start, file.size());
  unify_line_ends(text);
  return text;
}

std::string ending_of(const Path& path) { return lower_case(path.extension().string()); }

Path unused_path(const Path& path) {
  Path candidate = path;
  std::error_code unknown;
  for (int number = 2; std::filesystem::exists(candidate, unknown); ++number)
    candidate.replace_filename(
        fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
  return candidate;
}

}  // namespace sombrero::io
