#pragma once

// The few operations on particle arrays that each device supplies. The integrators are written over them.

#include <functional>
#include <memory>
#include <span>

#include "sombrero/core/big_vector.h"
#include "sombrero/core/force_setup.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero {

/// A plain pass over no more records than this is quicker on one thread.
inline constexpr std::size_t kRecordsWorthThreads = 8192;

/// One Record for each particle, then one for each rigid halo, on some device.
class DeviceArray {
 public:
  virtual ~DeviceArray() = default;
  /// The records if they are in main memory, else empty.
  [[nodiscard]] virtual std::span<const Record> host_records() const { return {}; }
  /// The name of the OpenGL buffer if they are on the GPU, else 0.
  [[nodiscard]] virtual unsigned gl_buffer() const { return 0; }
};

/// An array is never written while it has a second owner. So a step that fails or is cancelled leaves the old
/// state whole, and the window draws a finished step while the next one runs.
using Array = std::shared_ptr<DeviceArray>;

/// What acts besides the particles' own gravity, in internal units.
struct Externals {
  Vec3 field{0};
  std::vector<RigidHalo> halos;
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual Array upload(BigVector<Record> records) = 0;
  /// Valid until the next call, and while the array lives.
  virtual std::span<const Record> read(const Array& array) = 0;

  /// scale * base + step * slope in xyz, keeping base's fourth float. `wrap` folds it into the periodic box.
  virtual Array combine(Array base, double scale, double step, const Array& slope, bool wrap) = 0;

  /// Total accelerations, beside the potential of the particles alone.
  virtual Array accelerations(const Array& positions, Progress& progress) = 0;

  /// Starts to check that both arrays are finite. Calling the result waits for the answer.
  virtual std::function<bool()> check_finite(const Array& positions, const Array& velocities) = 0;

  /// Tells a solver that remembers earlier steps that one has ended.
  virtual void end_step() = 0;
  /// What such a solver remembers, in one layout for both devices; empty for the others.
  virtual std::vector<float> memory() = 0;
  /// Puts that back. Memory of the wrong size is ignored.
  virtual void recall(std::span<const float> memory) = 0;
  /// Returns when all work given so far is done.
  virtual void wait() = 0;
  /// The smallest softening that the last evaluation could follow, at best.
  virtual double resolved_softening() = 0;
};

/// Hands out arrays and takes them back when their last owner, on any thread, lets go.
class ArrayPool {
 public:
  explicit ArrayPool(std::function<std::unique_ptr<DeviceArray>()> make);
  /// Its contents are unspecified.
  Array take();
  /// `array` itself if nobody else owns it, else a spare one.
  Array writable(const Array& array);

 private:
  struct Shelf;
  std::function<std::unique_ptr<DeviceArray>()> make_;
  std::shared_ptr<Shelf> shelf_;
};

}  // namespace sombrero
