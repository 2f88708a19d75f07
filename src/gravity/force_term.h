#pragma once

// Force requests, which steppers make, and the terms that evaluate them. All values are in the frame's units.

#include <functional>

#include "gravity/paths.h"
#include "particles/device_array.h"
#include "sombrero/core/progress.h"

namespace sombrero {

namespace gpu {
struct ActiveSet;
}

/// Returns the float64 position of the source in a given row.
using FinePositions = std::function<Vec3(std::size_t)>;

struct ForceRequest {
  /// Position and mass of each particle, followed by those of each body that carries a potential.
  Array sources;
  double time = 0;
  /// Massless points at which to evaluate forces, in host memory. If empty, the sources are the targets.
  std::span<const Record> targets = {};
  /// CPU only. If not empty, only these sources need accelerations, and no potentials are needed.
  std::span<const std::uint32_t> active = {};
  /// CPU only. Set by callers that keep positions more precisely than the float32 sources.
  FinePositions fine = {};
  /// CPU only. If set, the only sources that are up to date are the active ones and the potentials' carriers.
  const Paths* paths = nullptr;
  /// GPU only. If set, only the sources in this set need accelerations.
  const gpu::ActiveSet* on_device = nullptr;

  /// For a term that reads inactive sources. Its cost is in proportion to all the particles.
  void update_all_sources() const {
    if (paths != nullptr) paths->drift_all();
  }
};

/// One contribution to the accelerations.
class ForceTerm {
 public:
  virtual ~ForceTerm() = default;

  /// `forces` has one record for each target, on the same device as the targets. The first term of a sum is
  /// self-gravity, which is given null: it creates the array and writes the potential to w.
  virtual void add_to(Array& forces, const ForceRequest& request, Progress& progress) = 0;
};

}  // namespace sombrero
