#pragma once

// What steppers ask for, and what answers them. All is in the frame's units.

#include <functional>

#include "sombrero/core/device_array.h"
#include "sombrero/core/progress.h"

namespace sombrero {

/// A source's position in float64, by its row.
using FinePositions = std::function<Vec3(std::size_t)>;

struct ForceRequest {
  /// Position and mass of each particle, and then of each body that carries a potential.
  Array sources;
  double time = 0;
  /// Massless points to answer for, in main memory. If there are none, the sources are the targets.
  std::span<const Record> targets = {};
  /// On the CPU: if any are listed, only these sources need an answer, and need no potential.
  std::span<const std::uint32_t> active = {};
  /// On the CPU, from those who have more digits than the sources hold.
  FinePositions fine = {};
};

/// One contribution to the accelerations.
class ForceTerm {
 public:
  virtual ~ForceTerm() = default;

  /// `forces` has a record for each target, and lies where they do. It is null for the first term of a sum,
  /// which is the particles' own gravity: that makes it, and sets the fourth float to their potential.
  virtual void add_to(Array& forces, const ForceRequest& request, Progress& progress) = 0;
};

}  // namespace sombrero
