#pragma once

#include "engine/checkpoint.h"
#include "engine/propagator.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {

/// The float64 counterpart of Frame::position_record().
inline Vec3 fine_position(const Frame& frame, const Vec3& x) {
  const Vec3 scaled = (x - frame.origin) / frame.length;
  return frame.periodic ? scaled - glm::floor(scaled + 0.5) : scaled;
}

/// What a Simulation keeps from its starting snapshot.
struct Simulation::Origin {
  Vec3 unwrap_centre{0};  // so that a galaxy that was put in a box, across its corner, comes out in one piece
  std::optional<CgsUnits> stated_units;
  std::shared_ptr<const FileExtras> extras;
};

/// The present state of a Simulation, and the earlier ones that it can return to.
struct Simulation::States {
  Frame frame;
  Origin origin;
  Store now;
  Store before_last_step;  // kept until that step is known to be finite
  std::function<bool()> last_step_is_finite;

  /// The last result of energy_in_hosts(), which a step's checks and its caller may each ask for.
  struct {
    std::weak_ptr<DeviceArray> positions;
    double time = 0, energy = 0;
  } in_hosts;

  /// A run on the GPU keeps a copy in main memory, in case the device fails.
  std::optional<Checkpoint> rescue;
  double rescue_seconds = 0;  // that the last copy took
  double rescue_share = 0.01;
  Stopwatch rescue_age;
};

}  // namespace sombrero
