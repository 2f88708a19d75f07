#pragma once

#include "particles/store.h"
#include "scene/frame.h"
#include "scene/run_record.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

class PackedMotion;

/// What a simulation holds beyond its scene and particles. With it, a run resumes as if it had never stopped.
struct SolverState {
  Scene scene;  // that it ran under
  Frame frame;
  /// In main memory. Converting its arrays to the scene's units and back would round them. A store that was
  /// read from a file has no columns and no time, since the snapshot has those.
  Store store = {};
  Vec3 unwrap_centre{0};
  double reach = 1;                    // ForceSetup's, from when the solver was made
  std::vector<float> memory = {};      // blur-classic's last image
  std::int64_t snapshots_written = 0;  // so that a resumed run continues its numbered snapshots
  RunRecord record = {};
  /// If it is not null, the store lacks its positions and velocities. See whole_store().
  std::shared_ptr<const PackedMotion> packed = {};

  /// Whether `other` needs this same solver, on either device.
  [[nodiscard]] bool suits(Scene other) const;
  /// False once the snapshot's particles have been edited, thinned or added to.
  [[nodiscard]] bool describes(const Snapshot& snapshot) const;
  /// The store with all its arrays, for a snapshot that this describes.
  [[nodiscard]] Store whole_store(const Snapshot& snapshot) const;
};

/// Every array that a store may hold: the steppers', and then the modules'.
std::vector<const ArrayLayout*> array_layouts();

/// Converts from the frame's units to the scene's.
inline UnitFactors scene_units_of(const Frame& frame, const Scene& scene) {
  return {frame.length, frame.mass, frame.speed, frame.time, scene.axes()};
}

/// Whether a change of settings needs a new solver, or can take effect at the next step.
bool needs_new_solver(const Scene& old, Scene changed);

}  // namespace sombrero
