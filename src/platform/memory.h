#pragma once

#include <cstddef>

namespace sombrero::platform {

/// Fresh pages from the system, huge ones where it has them. Throws std::bad_alloc.
void* map_pages(std::size_t bytes);
void unmap_pages(void* memory, std::size_t bytes) noexcept;
/// Asks for huge pages behind as much of this untouched memory as can have them.
void advise_huge_pages(void* memory, std::size_t bytes);

/// From now on the heap gives large blocks back to the system as they are freed. It would keep hundreds of
/// megabytes of a large run's snapshots. It is for a program's main(), since it changes the whole process.
void release_large_blocks_when_freed();

/// In bytes: the machine's memory, or less if the system holds this process to less.
std::size_t memory_limit();

}  // namespace sombrero::platform
