#pragma once

#include "analysis/throttle.h"
#include "render/subject.h"
#include "sombrero/engine/simulation.h"
#include "studio/landmark_survey.h"
#include "studio/trail_recorder.h"

namespace sombrero::studio {

/// How many equal steps, none longer than `dt`, make up `duration`.
inline double steps_within(double duration, double dt) { return std::ceil(duration / dt * (1 - 1e-9)); }

/// Turns a simulation into what a view shows of it: ages, dust, colours by a quantity, trails and the field.
class Observer {
 public:
  explicit Observer(const render::Stage& stage) : stage_(stage) {}

  /// Call it after each step.
  void follow(Simulation& simulation, const View& view);
  /// Call it when the state has changed other than by a step. Trails end if the particles have `jumped`.
  void notice_change(bool jumped);

  /// When `throttled`, costly results may stay some steps old.
  void refresh(Simulation& simulation, const View& view, double aspect, bool throttled = false,
               Progress& progress = Progress::unwatched());

  /// Brings the trails up to the present. refresh() does so too.
  void collect_trails(Simulation& simulation) {
    trails_ = trail_recorder_.collect(simulation, subject(simulation));
  }

  [[nodiscard]] render::Subject subject(const Simulation& simulation) const;

 private:
  void move_stage(Simulation& simulation, const View& view);
  /// Finds the markers of the hosts, and moves the stage to the one that the view follows.
  void locate_hosts(Simulation& simulation, const View& view);
  void survey_particles(Simulation& simulation);
  void follow_births(const Simulation& simulation);
  void shade(Simulation& simulation, Progress& progress);

  render::Stage stage_;
  std::vector<render::HostMarker> hosts_;
  std::shared_ptr<const Particles> known_;  // the particles that the ages and the survey describe
  std::shared_ptr<const std::vector<float>> ages_;
  std::shared_ptr<const std::vector<float>> birth_rates_;
  Array portrait_;                 // on a GPU, in place of both
  std::optional<double> aged_at_;  // when those were computed, if they are still valid
  bool gas_is_dusty_ = false;
  LandmarkSurvey survey_;
  Throttle landmark_throttle_{0.1};
  std::shared_ptr<const render::Landmarks> landmarks_;

  Colouring colouring_ = Colouring::population;
  std::string column_;
  Throttle shading_throttle_{0.3};
  std::shared_ptr<const render::Shading> shading_;

  std::pair<View, double> field_view_;  // the camera and aspect that it was made for
  Throttle field_throttle_{0.4};
  std::shared_ptr<const render::FieldImage> field_;

  std::shared_ptr<const render::Vantage> vantage_;

  TrailRecorder trail_recorder_;
  std::shared_ptr<const render::Trails> trails_;
};

}  // namespace sombrero::studio
