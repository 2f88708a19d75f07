#include "platform/big_vector.h"

#include <algorithm>
#include <mutex>

#include "platform/memory.h"

namespace sombrero {
namespace {

constexpr std::align_val_t kCacheLine{64};

/// A cache of freed blocks. Allocation only uses try_lock on its mutex, since the child of a fork may inherit
/// the mutex locked.
struct FreedBlocks {
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  void trim() {
    for (; bytes > limit; blocks.erase(blocks.begin())) {
      platform::unmap_pages(blocks[0].memory, blocks[0].bytes);
      bytes -= blocks[0].bytes;
    }
  }

  std::mutex mutex;
  std::vector<Block> blocks;  // the oldest first
  std::size_t bytes = 0, limit = 0;
};

FreedBlocks& freed_blocks() {
  static auto* const blocks = new FreedBlocks();  // arrays may be freed after any static object
  return *blocks;
}

}  // namespace

// Large blocks are mapped directly, since memory that malloc reuses would keep its small pages.
void* allocate_aligned(std::size_t bytes) {
  if (bytes < kHugePage) return ::operator new(bytes, kCacheLine);
  FreedBlocks& freed = freed_blocks();
  if (const std::unique_lock lock(freed.mutex, std::try_to_lock); lock) {
    if (const auto found = std::ranges::find(freed.blocks, bytes, &FreedBlocks::Block::bytes);
        found != freed.blocks.end()) {
      void* const memory = found->memory;
      freed.blocks.erase(found);
      freed.bytes -= bytes;
      return memory;
    }
  }
  return platform::map_pages(bytes);
}

void free_aligned(void* memory, std::size_t bytes) noexcept {
  if (bytes < kHugePage) return ::operator delete(memory, kCacheLine);
  FreedBlocks& freed = freed_blocks();
  const std::unique_lock lock(freed.mutex, std::try_to_lock);
  if (!lock || bytes > freed.limit) return platform::unmap_pages(memory, bytes);
  freed.blocks.push_back({memory, bytes});
  freed.bytes += bytes;
  freed.trim();
}

void keep_freed_memory(std::size_t bytes) {
  FreedBlocks& freed = freed_blocks();
  const std::scoped_lock lock(freed.mutex);
  freed.blocks.reserve(bytes / kHugePage + 1);
  freed.limit = bytes;
  freed.trim();
}

std::size_t usable_memory() { return platform::memory_limit(); }

}  // namespace sombrero
