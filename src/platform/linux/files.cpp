#include "platform/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace sombrero::platform {
namespace {

bool is_open_as(const std::filesystem::path& path, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
         named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

}  // namespace

std::FILE* open_to_read(const std::filesystem::path& path) { return std::fopen(path.c_str(), "rbe"); }

std::FILE* open_to_write(const std::filesystem::path& path) { return std::fopen(path.c_str(), "wbe"); }

std::int64_t read_at(std::FILE* file, std::uint64_t offset, std::span<char> bytes) {
  return pread(fileno(file), bytes.data(), bytes.size(), static_cast<off_t>(offset));
}

bool replace_file(const std::filesystem::path& draft, const std::filesystem::path& path) {
  return std::rename(draft.c_str(), path.c_str()) == 0;
}

bool is_writable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

bool is_out_of_space(int error) { return error == ENOSPC || error == EDQUOT; }

bool sync_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

bool has_room(const std::filesystem::path& path, std::uint64_t bytes) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return true;
  const int error = fallocate(descriptor, 0, 0, static_cast<off_t>(bytes)) == 0 ? 0 : errno;
  close(descriptor);
  errno = error;
  return !is_out_of_space(error) && error != EFBIG;
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool is_stream(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::is_other(path, missing) || is_open_as(path, STDOUT_FILENO) ||
         is_open_as(path, STDERR_FILENO);
}

void print_as_utf8() {}  // terminals already expect UTF-8

FileLock::FileLock(const std::filesystem::path& path) {
  constexpr int kMostTries = 8;
  for (int tries = 0; tries < kMostTries; ++tries) {
    int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0) descriptor = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);  // another user's
    if (descriptor < 0) return;
    const bool is_locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    is_held_by_another_ = !is_locked && errno == EWOULDBLOCK;
    if (is_locked && is_open_as(path, descriptor)) {
      handle_ = descriptor;
      return;
    }
    close(descriptor);
    // If it is locked, the previous holder has just removed the file. That lock excludes nobody, so retry.
    if (!is_locked) return;
  }
}

FileLock::~FileLock() {
  if (is_held()) close(static_cast<int>(handle_));
}

}  // namespace sombrero::platform
