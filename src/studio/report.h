#pragma once

#include "engine/timeline.h"
#include "sombrero/engine/loading.h"
#include "studio/compared_runs.h"
#include "studio/history.h"
#include "studio/measurement_chart.h"

namespace sombrero::studio {

/// The particle being inspected.
struct Tracked {
  std::size_t index = 0;
  bool piloted = false;
  Vec3 place{0}, velocity{0};
};

/// A scene's initial mass and typical orbital speed. The tools use these as units, because the solver's Frame
/// changes when mass is added.
struct Scales {
  double mass = 1, speed = 1;
};

/// The state of a session at one time. It is cheap to copy.
struct Report {
  render::Subject subject;  // without positions until the first scene has loaded
  Source input;             // holds the scene currently in effect
  Device device = Device::cpu;
  double time = 0;
  std::int64_t steps = 0;
  double force_seconds = 0;
  std::vector<std::string> warnings;

  std::optional<Variant> variant;  // of the second run, in a split view
  render::Subject variant_subject;
  std::shared_ptr<const History> history;
  Readings readings;
  std::shared_ptr<const std::vector<Timeline::Bookmark>> bookmarks;
  std::size_t timeline_bytes = 0;
  std::optional<Tracked> tracked;
  std::vector<Component> components;  // the components that have particles
  bool has_dark_matter = false;
  bool dark_matter_removed = false;
  std::size_t files_in_series = 0;
  bool playing_back = false;  // `steps` is then an index into the series
  Simulation::StepCounts step_counts = {};
  Scales scales = {};
};

}  // namespace sombrero::studio
