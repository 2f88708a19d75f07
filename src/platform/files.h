#pragma once

// File operations that standard C++ lacks. A call that fails sets errno.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>

namespace sombrero::platform {

// These open in binary mode, and child processes do not inherit the file. They return null on failure.
std::FILE* open_to_read(const std::filesystem::path& path);
std::FILE* open_to_write(const std::filesystem::path& path);

/// Does not use the file's position, so threads may share it. Returns how many bytes it read: 0 at the end
/// of the file, and -1 on failure.
std::int64_t read_at(std::FILE* file, std::uint64_t offset, std::span<char> bytes);

/// Renames `draft` to `path` atomically, replacing any file there. Returns whether it succeeded.
bool replace_file(const std::filesystem::path& draft, const std::filesystem::path& path);

bool is_writable(const std::filesystem::path& path);
/// Whether this value of errno means that a disk or a quota is full.
bool is_out_of_space(int error);

/// Returns whether all that was flushed to the file is now on the disk.
bool sync_to_disk(std::FILE* file);
/// Makes a rename in this folder durable across a power cut, if the file system supports that.
void sync_folder(const std::filesystem::path& folder);

/// False only if a full disk, a quota or a file size limit certainly keeps this empty file under `bytes`.
bool has_room(const std::filesystem::path& path, std::uint64_t bytes);

bool is_terminal(std::FILE* stream);
/// Whether the path is a pipe, a device, or the file to which standard output or error is redirected.
bool is_stream(const std::filesystem::path& path);
/// Tells the terminal that standard output and error are UTF-8.
void print_as_utf8();

/// An exclusive lock. It is released when this object is destroyed, or when its process ends for any reason.
class FileLock {
 public:
  /// Creates the file if necessary, and never blocks. Whoever holds the lock may remove the file.
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// False if the lock is held elsewhere, or the file cannot be created.
  [[nodiscard]] bool is_held() const { return handle_ >= 0; }

  /// True only if the lock is held elsewhere. Both are false on a file system that has no locks.
  [[nodiscard]] bool is_held_by_another() const { return is_held_by_another_; }

 private:
  std::intptr_t handle_ = -1;
  bool is_held_by_another_ = false;
};

}  // namespace sombrero::platform
