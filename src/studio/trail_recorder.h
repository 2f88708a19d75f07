#pragma once

#include <deque>

#include "render/subject.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// Records the recent paths of some particles. Their positions are requested at each step, but read back only
/// when a picture needs them, so that the GPU does not stall.
class TrailRecorder {
 public:
  /// Call it after a step, or with `is_step` false when the current state has no sample yet.
  void note(Simulation& simulation, const View& view, bool is_step);
  void clear();
  [[nodiscard]] bool is_empty() const { return particles_.empty(); }
  /// Null if there are no trails. `subject` is the current state, and supplies the stage and the colour
  /// scale.
  std::shared_ptr<const render::Trails> collect(Simulation& simulation, const render::Subject& subject);

 private:
  struct Sample {
    std::shared_ptr<RecordSample> records;  // until they are collected
    Frame frame;
    std::shared_ptr<const std::vector<Vec3>> positions;
  };

  /// Trails start afresh if one of their particles is gone.
  void follow_rows(const Particles& now);

  View shown_;  // which components have trails
  std::shared_ptr<const Particles> known_;
  std::vector<std::uint32_t> particles_;  // rows of `known_`
  std::deque<Sample> samples_;
  std::int64_t steps_since_kept_ = 0;
  std::shared_ptr<const render::Trails> collected_;
  std::shared_ptr<const render::Shading> collected_for_;
};

}  // namespace sombrero::studio
