#pragma once

#include <memory>
#include <utility>

#include "sombrero/core/particles.h"
#include "sombrero/core/rigid_halo.h"
#include "sombrero/core/units.h"

namespace sombrero {

struct FileExtras;
struct SolverState;

/// The particles and rigid halos at one time, in the scene's units.
struct Snapshot {
  Particles particles;
  std::vector<RigidHalo> halos;  // the free hosts: rigid halos, and then recoiling potentials
  double time = 0;
  std::optional<CgsUnits> stated_units;           // a file's units, if they match no UnitSystem
  std::shared_ptr<SolverState> solver;            // only in a saved run
  std::shared_ptr<const FileExtras> extras = {};  // or null
  /// 0 unless space has been expanding. Positions are then comoving, and `time` is the universe's age.
  double scale_factor = 0;

  /// Projects onto the plane z = 0. Returns whether anything was outside that plane.
  bool flatten() {
    bool changed = false;
    const auto project = [&](Vec3& vector) { changed = std::exchange(vector.z, 0) != 0 || changed; };
    for (Vec3& x : particles.position) project(x);
    for (Vec3& v : particles.velocity) project(v);
    for (RigidHalo& halo : halos) {
      project(halo.position);
      project(halo.velocity);
    }
    return changed;
  }
};

}  // namespace sombrero
