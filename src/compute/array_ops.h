#pragma once

// The operations on particle arrays that each device implements. Steppers are built from them.

#include <utility>

#include "particles/device_array.h"
#include "platform/big_vector.h"

namespace sombrero {

/// Operations on arrays that all have the same length and are on the same device.
class ArrayOps {
 public:
  virtual ~ArrayOps() = default;

  /// Returns scale * base + step * slope in xyz, and keeps the w of `base`. `wrap` wraps the result into the
  /// periodic box.
  virtual Array combine(Array base, double scale, double step, const Array& slope, bool wrap) = 0;
  /// Kicks the velocities by the accelerations, then drifts the positions by the new velocities. Returns the
  /// positions and the velocities, in that order.
  virtual std::pair<Array, Array> kick_and_drift(Array positions, Array velocities,
                                                 const Array& accelerations, double scale, double kick,
                                                 double drift, bool wrap);

  /// Returns an array from the pool. Its contents are unspecified.
  virtual Array take() = 0;
  virtual Array upload(BigVector<Record> records) = 0;
  /// The result is valid until the next call, and only while the array exists.
  virtual std::span<const Record> read(const Array& array) = 0;

  /// Starts to check that both arrays are finite. The returned function waits for the answer.
  virtual std::function<bool()> check_finite(const Array& positions, const Array& velocities) = 0;
  /// Blocks until all submitted work is done.
  virtual void wait() = 0;

  // The remaining operations have defaults built on those above. The GPU overrides them for speed.

  virtual std::shared_ptr<RecordSample> sample(const Array& array, std::span<const std::uint32_t> indices);
  /// The largest magnitude of the records' xyz vectors. Blocks until the array is ready.
  virtual double longest(const Array& vectors);
  /// Returns the velocities after the change. The first `count` records are particles.
  virtual Array nudge(const Array& positions, const Array& velocities, const Nudge& change, std::size_t count,
                      bool periodic);

  BigVector<Record> copy_of(const Array& array) {
    const std::span<const Record> records = read(array);
    return {records.begin(), records.end()};
  }
};

}  // namespace sombrero
