#pragma once

// Text is UTF-8 throughout the program, whose manifest makes that its code page.

#include <windows.h>

#include <memory>
#include <type_traits>

namespace sombrero::platform {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<std::remove_pointer_t<HANDLE>, HandleCloser>;

/// Returns null for both of Windows's invalid handles, NULL and INVALID_HANDLE_VALUE.
inline OwnedHandle owned(HANDLE handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system's macro
  return OwnedHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

}  // namespace sombrero::platform
