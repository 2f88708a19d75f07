#pragma once

// Arrays on the CPU or a GPU, in the frame's units.

#include <functional>
#include <memory>
#include <span>

#include "platform/big_vector.h"
#include "sombrero/core/nudge.h"

namespace sombrero {

template <class T>
std::span<T> elements_of(std::span<std::byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// An array on some device. Most hold one Record for each particle, and then one for each rigid halo.
class DeviceArray {
 public:
  virtual ~DeviceArray() = default;
  /// Empty unless the array is in main memory. Only an array's sole owner may write to it, or shrink it.
  [[nodiscard]] std::span<std::byte> host_bytes() const { return host_bytes_; }
  void shrink(std::size_t bytes) { host_bytes_ = host_bytes_.first(bytes); }
  [[nodiscard]] std::span<const Record> host_records() const { return elements_of<Record>(host_bytes_); }
  /// The name of the OpenGL buffer if the array is on the GPU, else 0.
  [[nodiscard]] virtual unsigned gl_buffer() const { return 0; }

 protected:
  std::span<std::byte> host_bytes_;
};

template <class Vector>
class HostArray final : public DeviceArray {
 public:
  explicit HostArray(Vector values) : values_(std::move(values)) {
    host_bytes_ = std::as_writable_bytes(std::span(values_));
  }

 private:
  Vector values_;
};

/// An array is never written while it has a second owner. So a step that fails or is cancelled leaves the old
/// state unchanged, and the window draws a finished step while the next one runs.
using Array = std::shared_ptr<DeviceArray>;

template <class Vector>
Array host_array(Vector values) {
  return std::make_shared<HostArray<Vector>>(std::move(values));
}

/// Some records of an array, as they were when they were requested. A GPU sends them without stalling.
class RecordSample {
 public:
  virtual ~RecordSample() = default;
  /// Copies up to `most` more records to main memory, and returns all that have arrived.
  virtual std::span<const Record> fetch(std::size_t most) = 0;
  std::span<const Record> fetch_all() { return fetch(SIZE_MAX); }
};

/// Sums over the particles, in internal units.
struct EnergySums {
  double kinetic = 0;
  double potential = 0;           // mass times the potential of the other particles
  double weighted_potential = 0;  // the same with the mass squared
  double external = 0;            // mass times the potential of the hosts
};

/// Hands out arrays and takes them back when their last owner, on any thread, releases them.
class ArrayPool {
 public:
  explicit ArrayPool(std::function<std::unique_ptr<DeviceArray>()> make);
  /// Its contents are unspecified.
  Array take();
  /// `array` itself if it has no other owner, else a spare one.
  Array writable(const Array& array);

 private:
  struct Shelf;
  std::function<std::unique_ptr<DeviceArray>()> make_;
  std::shared_ptr<Shelf> shelf_;
};

}  // namespace sombrero
