#include "platform/memory.h"

#include <new>

#include "platform/windows/system.h"

namespace sombrero::platform {

// Huge pages need a privilege that users lack.
void* map_pages(std::size_t bytes) {
  void* const memory = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void unmap_pages(void* memory, std::size_t /*bytes*/) noexcept { VirtualFree(memory, 0, MEM_RELEASE); }

void advise_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

void release_large_blocks_when_freed() {}  // the Windows heap already does this

std::size_t memory_limit() {
  MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

}  // namespace sombrero::platform
