#pragma once

#include <cstddef>

namespace sombrero::platform {

/// Maps new pages, which are huge pages if the system has them. Throws std::bad_alloc.
void* map_pages(std::size_t bytes);
void unmap_pages(void* memory, std::size_t bytes) noexcept;
/// Requests huge pages for the aligned part of this memory, which must not have been touched yet.
void advise_huge_pages(void* memory, std::size_t bytes);

/// Makes malloc return large blocks to the system when they are freed. Otherwise it keeps hundreds of
/// megabytes after a large run's snapshots. Call this only from main(), since it affects the whole process.
void release_large_blocks_when_freed();

/// The machine's memory in bytes, or this process's memory limit if that is lower.
std::size_t memory_limit();

}  // namespace sombrero::platform
