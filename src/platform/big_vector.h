#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace sombrero {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;
/// Caches up to this many bytes of freed large blocks, for reuse. The operating system zeroes each new page,
/// which takes a tenth of the time of a solver that is used only once. The default is 0.
void keep_freed_memory(std::size_t bytes);

/// An allocator whose memory is cache-line aligned, on huge pages when large (since particles are visited in
/// random order), and left uninitialised by resize().
template <class T>
struct BigAllocator {
  using value_type = T;
  BigAllocator() = default;
  template <class U>
  explicit BigAllocator(const BigAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_aligned(memory, count * sizeof(T)); }
  template <class U>
  void construct(U* address) {
    ::new (static_cast<void*>(address)) U;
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
