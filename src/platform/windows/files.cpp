#include "platform/files.h"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cerrno>

#include "platform/windows/system.h"

namespace sombrero::platform {
namespace {

void set_errno() {
  const std::error_condition reason =
      std::system_category().default_error_condition(static_cast<int>(GetLastError()));
  errno = reason.category() == std::generic_category() ? reason.value() : EIO;
}

HANDLE handle_of(std::FILE* file) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime returns a handle as an integer
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

/// Lets others open the file too, since HDF5 and ffmpeg write to an OutputFile's temporary file.
OwnedHandle open_shared(const std::filesystem::path& path, DWORD access, DWORD disposition) {
  OwnedHandle handle = owned(
      CreateFileW(path.c_str(), access, kShareAll, nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!handle) set_errno();
  return handle;
}

std::FILE* as_stream(OwnedHandle handle, const char* mode) {
  return handle ? _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()), _O_BINARY), mode)
                : nullptr;
}

}  // namespace

std::FILE* open_to_read(const std::filesystem::path& path) {
  return as_stream(open_shared(path, GENERIC_READ, OPEN_EXISTING), "rb");
}

std::FILE* open_to_write(const std::filesystem::path& path) {
  return as_stream(open_shared(path, GENERIC_WRITE, CREATE_ALWAYS), "wb");
}

std::int64_t read_at(std::FILE* file, std::uint64_t offset, std::span<char> bytes) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  const auto chunk = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 30));
  if (ReadFile(handle_of(file), bytes.data(), chunk, &count, &position) != 0 ||
      GetLastError() == ERROR_HANDLE_EOF)
    return count;
  set_errno();
  return -1;
}

// A virus scanner or an indexer may hold a new file for a moment.
bool replace_file(const std::filesystem::path& draft, const std::filesystem::path& path) {
  constexpr DWORD kLongestWait = 500;  // ms
  for (DWORD wait = 1;
       MoveFileExW(draft.c_str(), path.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == 0;
       wait *= 2) {
    const bool is_held = GetLastError() == ERROR_SHARING_VIOLATION || GetLastError() == ERROR_ACCESS_DENIED;
    set_errno();
    if (!is_held || wait > kLongestWait) return false;
    Sleep(wait);
  }
  return true;
}

bool is_writable(const std::filesystem::path& path) { return _waccess(path.c_str(), W_OK) == 0; }

bool is_out_of_space(int error) { return error == ENOSPC; }

bool sync_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

void sync_folder(const std::filesystem::path& /*folder*/) {}  // replace_file() has written it through

bool has_room(const std::filesystem::path& path, std::uint64_t bytes) {
  std::error_code unknown;
  const bool fits = std::filesystem::space(path, unknown).available >= bytes;
  errno = ENOSPC;
  return fits || unknown;
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0;
}

bool is_stream(const std::filesystem::path& path) {
  const OwnedHandle handle = open_shared(path, 0, OPEN_EXISTING);
  return handle && GetFileType(handle.get()) != FILE_TYPE_DISK;
}

void print_as_utf8() { SetConsoleOutputCP(CP_UTF8); }

// The sharing mode is the lock: others may delete the file, but not open it.
FileLock::FileLock(const std::filesystem::path& path) {
  OwnedHandle handle = owned(CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS,
                                         FILE_ATTRIBUTE_HIDDEN, nullptr));
  is_held_by_another_ = !handle && GetLastError() == ERROR_SHARING_VIOLATION;
  if (handle) handle_ = reinterpret_cast<std::intptr_t>(handle.release());
}

FileLock::~FileLock() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the handle is stored as an integer
  if (is_held()) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

}  // namespace sombrero::platform
