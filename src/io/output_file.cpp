// Atomic writes: a file is written as a temporary draft, and renamed when it is complete.

#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "io/links.h"
#include "io/safekeeping/output_lock.h"
#include "platform/files.h"
#include "platform/processes.h"
#include "platform/text.h"
#include "sombrero/core/errors.h"
#include "sombrero/io/files.h"

namespace sombrero::io {
namespace {

/// A draft's name is this prefix, a process id and a serial number. The file's name is shortened to fit them.
std::string draft_prefix(const Path& path) {
  return fmt::format(".{}.", cut_short(path.filename().string(), 200));
}
constexpr std::string_view kDraftEnding = ".part";

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace

void remove_abandoned_drafts(const Path& path) {
  const std::string prefix = draft_prefix(path);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_of(path), ignored)) {
    const std::string name = entry.path().filename().string();
    int process = 0;
    unsigned serial = 0;
    if (!name.starts_with(prefix) || std::sscanf(&name[prefix.size()], "%9d-%9u", &process, &serial) != 2)
      continue;
    const bool is_draft = name == fmt::format("{}{}-{}{}", prefix, process, serial, kDraftEnding);
    if (is_draft && process > 0 && !platform::process_may_exist(process))
      std::filesystem::remove(entry.path(), ignored);
  }
}

OutputFile::OutputFile(const Path& path) : path_(path) {
  static std::atomic<unsigned> serial = 0;
  std::error_code ignored;
  std::error_code unknown;
  const auto status = std::filesystem::status(path, unknown);
  // For example, the name is too long. The draft's shorter name would hide that until the rename.
  if (!std::filesystem::status_known(status))
    throw InputError("{}: cannot be written: {}", path.string(), unknown.message());
  const bool replaces = std::filesystem::is_regular_file(status);
  if (replaces || !std::filesystem::exists(status)) {
    require_unlocked(path);
    path_ = link_target(path);  // so that a symbolic link is not replaced by a file
    draft_ = folder_of(path_) /
             fmt::format("{}{}-{}{}", draft_prefix(path_), platform::process_id(), serial++, kDraftEnding);
  }
  // A rename would bypass the file's write protection.
  if (!replaces || platform::is_writable(path_))
    file_ = platform::open_to_write(draft_.empty() ? path_ : draft_);
  if (file_ == nullptr && platform::is_out_of_space(errno)) fail();
  if (file_ == nullptr) throw InputError("{}: cannot be written: {}", path.string(), std::strerror(errno));
  if (replaces) std::filesystem::permissions(draft_, status.permissions(), ignored);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (std::error_code gone; !draft_.empty()) std::filesystem::remove(draft_, gone);
}

void OutputFile::fail() const {
  throw Failure("{}: writing failed: {}", path_.string(), std::strerror(errno));
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::finish() {
  if (file_ == nullptr) return;
  if (std::fflush(file_) != 0 || (!draft_.empty() && !platform::sync_to_disk(file_))) fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
}

void OutputFile::commit() {
  finish();
  if (draft_.empty()) return;
  if (!platform::replace_file(draft_, path_)) fail();
  draft_.clear();
  platform::sync_folder(folder_of(path_));
}

void write_file(const Path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace sombrero::io
