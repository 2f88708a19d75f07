#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace sombrero {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;
/// Keeps up to this much of the large blocks that are freed, to hand out again. The system clears each fresh
/// page, which is a tenth of the time of a solver that is used only once. The default is 0.
void keep_freed_memory(std::size_t bytes);

/// Cache-line aligned, on huge pages when large (particles are visited in random order), and left
/// uninitialised by resize().
template <class T>
struct BigAllocator {
  using value_type = T;
  BigAllocator() = default;
  template <class U>
  explicit BigAllocator(const BigAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_aligned(memory, count * sizeof(T)); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BigAllocator&) const = default;
};

template <class T>
using BigVector = std::vector<T, BigAllocator<T>>;

/// Makes room for `count` elements without keeping or copying the old ones.
template <class T>
void resize_scratch(BigVector<T>& scratch, std::size_t count) {
  if (count > scratch.capacity()) {
    scratch = BigVector<T>();
    scratch.reserve(count + count / 8);
  }
  scratch.resize(count);
}

/// The memory this process may use: the machine's, or less under a control group or a resource limit.
std::size_t usable_memory();

}  // namespace sombrero
