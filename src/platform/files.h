#pragma once

// What standard C++ cannot do with files. A call that fails leaves its reason in errno.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>

namespace sombrero::platform {

// Binary, and not inherited by child processes. Null on failure.
std::FILE* open_to_read(const std::filesystem::path& path);
std::FILE* open_to_write(const std::filesystem::path& path);

/// Does not use the file's position, so threads may share it. Returns how many bytes it read: 0 at the end
/// of the file, and -1 on failure.
std::int64_t read_at(std::FILE* file, std::uint64_t offset, std::span<char> bytes);

/// Renames the first, so that the second is always one of the two whole. Returns whether it did.
bool replace_file(const std::filesystem::path& draft, const std::filesystem::path& path);

bool is_writable(const std::filesystem::path& path);
/// Whether this value of errno means that a disk or a quota is full.
bool is_out_of_space(int error);

/// Returns whether all that was flushed to the file is now on the disk.
bool sync_to_disk(std::FILE* file);
/// Makes a renaming in it outlast a power cut, where the file system can.
void sync_folder(const std::filesystem::path& folder);

/// False only if it is certain that this empty file cannot grow to that size: by the disk, a quota or a
/// limit.
bool has_room(const std::filesystem::path& path, std::uint64_t bytes);

bool is_terminal(std::FILE* stream);
/// Whether it is a pipe or a device, or the file that standard output or error has been sent to.
bool is_stream(const std::filesystem::path& path);
/// Tells the terminal how standard output and error are encoded.
void print_as_utf8();

/// An exclusive lock that ends with this object, or with its process however that ends.
class FileLock {
 public:
  /// Creates the file if need be, and never waits. Whoever holds the lock may remove the file.
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// False if another has the lock, or the file cannot be created.
  [[nodiscard]] bool is_held() const { return handle_ >= 0; }

  /// True only in the first case. Some file systems have no locks.
  [[nodiscard]] bool is_held_by_another() const { return is_held_by_another_; }

 private:
  std::intptr_t handle_ = -1;
  bool is_held_by_another_ = false;
};

}  // namespace sombrero::platform
