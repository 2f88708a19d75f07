#include "sombrero/io/files.h"

#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>

#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

/// Characters outside the basic plane, which tables and scenes do not need, come out garbled.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const unsigned high = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]);
    const unsigned unit = high << 8 | static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
    const int extra = unit < 0x80 ? 0 : (unit < 0x800 ? 1 : 2);
    constexpr std::array<unsigned, 3> kLead = {0, 0xC0, 0xE0};
    text += static_cast<char>(kLead[extra] | unit >> (6 * extra));
    for (int k = extra - 1; k >= 0; --k) text += static_cast<char>(0x80 | ((unit >> (6 * k)) & 0x3F));
  }
  return text;
}

void close_file(std::FILE* file) { std::fclose(file); }

}  // namespace

std::string read_file(const Path& path) {
  const std::unique_ptr<std::FILE, decltype(&close_file)> file(std::fopen(path.c_str(), "rb"), close_file);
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

std::string read_text_file(const Path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    text = from_utf16(text, text[0] == '\xFE');
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\r') == std::string::npos) return text;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

OutputFile::OutputFile(const Path& path) : path_(path) {
  std::error_code missing;
  const auto status = std::filesystem::status(path, missing);
  if (std::filesystem::is_regular_file(status))
    path_ = std::filesystem::canonical(path);  // keeps a link a link
  if (!std::filesystem::exists(status) || std::filesystem::is_regular_file(status)) {
    draft_ = path_.parent_path() / fmt::format(".{}.{}.part", path_.filename().string(), getpid());
  }
  file_ = std::fopen(draft_.empty() ? path_.c_str() : draft_.c_str(), "wb");
  if (file_ == nullptr) throw InputError("{}: cannot be written: {}", path.string(), std::strerror(errno));
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::fail() const {
  throw Failure("{}: writing failed: {}", path_.string(), std::strerror(errno));
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if (std::fflush(file_) != 0 || (!draft_.empty() && fsync(fileno(file_)) != 0)) fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
}

}  // namespace sombrero::io
