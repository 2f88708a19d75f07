#include "sombrero/io/files.h"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <memory>

#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

void close_file(std::FILE* file) { std::fclose(file); }

/// A draft is named by this, its process and a serial number. The name is cut so that all of it fits.
std::string draft_prefix(const Path& path) {
  return fmt::format(".{}.", path.filename().string().substr(0, 200));
}
constexpr std::string_view kDraftEnding = ".part";

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// Makes a renaming outlast a power cut. Some file systems cannot, and the file is whole either way.
void sync_folder(const Path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

std::string read_file(const Path& path) {
  const std::unique_ptr<std::FILE, decltype(&close_file)> file(std::fopen(path.c_str(), "rbe"), close_file);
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

std::string from_utf16(std::string bytes, std::string_view name) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError("{}: this system cannot read UTF-16; save it as UTF-8", name);
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) throw InputError("{}: its UTF-16 is broken at byte {}", name, bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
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
  std::string text = std::move(bytes);
  if (is_utf16(text)) text = from_utf16(std::move(text), name);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  unify_line_ends(text);
  return text;
}

void remove_abandoned_drafts(const Path& path) {
  const std::string prefix = draft_prefix(path);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_of(path), ignored)) {
    const std::string name = entry.path().filename();
    int process = 0;
    unsigned serial = 0;
    if (!name.starts_with(prefix) || std::sscanf(&name[prefix.size()], "%9d-%9u", &process, &serial) != 2)
      continue;
    const bool is_draft = name == fmt::format("{}{}-{}{}", prefix, process, serial, kDraftEnding);
    if (is_draft && process > 0 && kill(process, 0) != 0 && errno == ESRCH)
      std::filesystem::remove(entry.path(), ignored);
  }
}

OutputFile::OutputFile(const Path& path) : path_(path) {
  static std::atomic<unsigned> serial = 0;
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  const bool replaces = std::filesystem::is_regular_file(status);
  if (replaces && std::filesystem::is_symlink(path, ignored))
    path_ = std::filesystem::canonical(path);  // keeps a link a link
  if (replaces || !std::filesystem::exists(status))
    draft_ =
        folder_of(path_) / fmt::format("{}{}-{}{}", draft_prefix(path_), getpid(), serial++, kDraftEnding);
  // Renaming would get round a file's own protection.
  if (!replaces || access(path_.c_str(), W_OK) == 0)
    file_ = std::fopen(draft_.empty() ? path_.c_str() : draft_.c_str(), "wbe");
  if (file_ == nullptr && (errno == ENOSPC || errno == EDQUOT)) fail();
  if (file_ == nullptr) throw InputError("{}: cannot be written: {}", path.string(), std::strerror(errno));
  if (replaces) std::filesystem::permissions(draft_, status.permissions(), ignored);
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

void OutputFile::finish() {
  if (file_ == nullptr) return;
  if (std::fflush(file_) != 0 || (!draft_.empty() && fsync(fileno(file_)) != 0)) fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void OutputFile::commit() {
  finish();
  if (draft_.empty()) return;
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
  sync_folder(folder_of(path_));
}

void write_file(const Path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace sombrero::io
