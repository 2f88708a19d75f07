#pragma once

#include "sombrero/io/particle_file.h"
#include "studio/compared_runs.h"
#include "studio/monitor.h"
#include "studio/playback.h"
#include "studio/report.h"
#include "studio/tools/brush.h"

namespace sombrero::studio {

/// What the window's controls are set to.
struct Controls {
  View view;
  double aspect = 1;
  std::optional<std::size_t> measured_galaxy;  // a galaxy
  std::optional<Attractor> attractor;
  Vec3 thrust{0};  // the direction for a piloted particle
  std::size_t timeline_bytes = std::size_t{256} << 20;
  double drawing_seconds = 0;
  double rescue_share = 0.01;  // see Simulation::set_rescue_share()
  bool checks_forces = true;
  std::set<std::string> measurements = {};  // the names of those on show, other than a galaxy's
};

/// All that the window does to a scene, with no window or thread of its own. A call that throws, Cancelled
/// included, leaves it whole.
class Session : private StepObserver {
 public:
  /// All that a tool can change.
  struct SavedState {
    Snapshot state;
    std::int64_t steps = 0;
    std::shared_ptr<const RemovedDarkMatter> removed;
    Brush brush;
  };

  /// With a `stage`, the picture keeps that centre and scale, which would otherwise be fitted to the
  /// particles.
  Session(Source input, Progress& progress, const std::optional<render::Stage>& stage = std::nullopt);

  [[nodiscard]] Simulation& simulation() const { return runs_.main().simulation(); }
  [[nodiscard]] const Source& input() const { return input_; }
  [[nodiscard]] bool uses_gpu() const { return runs_.uses_gpu(); }
  void set_controls(const Controls& controls) { controls_ = controls; }

  /// One step of the scene's dt, or of `dt`. If the GPU fails, it throws RecoveredOnCpu.
  void step(Progress& progress, std::optional<double> dt = std::nullopt);
  /// The same for exactly this time, in equal steps no longer than dt.
  void advance(double duration, Progress& progress);
  /// Brings colours, plots and the timeline up to date. When `throttled`, each takes only a share of the
  /// time.
  void observe(bool throttled, Progress& progress);
  /// Waits for the GPU, so that another context may draw the result.
  Report report();
  io::Notes save(const io::Path& path, const View& view) { return run().save(path, view); }

  void reconfigure(const Scene& scene);
  /// As Run::recover_on_cpu(). A split view ends.
  void recover_on_cpu() { run().recover_on_cpu({this}); }
  /// Starts a second run from the present state, or ends it.
  void split(const std::optional<Variant>& variant);
  /// Starts a universe that was made from its spectrum again, beside another of the same seed. Both are kept
  /// at one redshift.
  void split_universes(const Universe& other, Progress& progress);
  /// Goes to the kept state nearest to this step. Later ones stay until the scene goes on from here.
  void seek(std::int64_t steps);
  /// From now on a step shows the next file of the series, or else simulates from the one on show.
  void play_back(bool on);
  [[nodiscard]] bool is_playing_back() const { return playback_.plays_files(); }
  /// With `piloted`, the thrust in the controls steers it from now on.
  void throw_in(const Projectile& projectile, bool piloted, Progress& progress);
  void set_dark_matter(bool present);
  /// Tracks the nearest visible particle within `reach` pixels, if there is one.
  void pick(const render::Lens& lens, render::Point point, float reach);
  void release() { tracked_.reset(); }
  void paint(const Stroke& stroke, const render::Lens& lens);
  /// Does nothing unless the gas flows.
  void add_gas(const Stroke& stroke, const render::Lens& lens);
  void clear_paint() { brush_.clear_paint(); }
  [[nodiscard]] SavedState saved_state() const;
  void go_back_to(const SavedState& saved);

 private:
  [[nodiscard]] Run& run() const { return runs_.main().run; }
  /// Null without a split view.
  Simulation* second() { return runs_.second() != nullptr ? &runs_.second()->simulation() : nullptr; }
  void notice_new_state();
  /// Keeps the paint and the tracking on their particles.
  void follow_rows();
  /// A tool changes the energy, which is no error.
  void notice_push();
  [[nodiscard]] std::vector<std::string> all_warnings() const;
  void show_file(std::size_t index);
  /// The present state is about to change, so the timeline drops the states after it.
  void branch();
  void steer(Simulation& simulation, double dt) const;
  [[nodiscard]] bool is_steering() const { return controls_.attractor || (tracked_ && tracked_->piloted); }
  void take_steps(std::int64_t steps, std::optional<double> dt, Progress& progress);
  void before_step(Simulation& main, const PlannedStep& step, Progress& progress) override;
  void after_step(Simulation& main, PlannedStep& step, Progress& progress) override;
  void after_recovery(Simulation& main, std::int64_t steps_lost) override;
  void keep(bool throttled = false) { playback_.keep(simulation(), removed_, throttled); }

  Source input_;
  Controls controls_;
  Playback playback_;
  ComparedRuns runs_;
  Scales scales_;
  Monitor monitor_;

  bool state_is_new_ = true;
  std::vector<std::string> input_warnings_;  // from reading or building it
  std::vector<Component> components_;
  std::shared_ptr<const RemovedDarkMatter> removed_;
  std::shared_ptr<const Particles> known_;  // whose rows the next two refer to
  std::optional<Tracked> tracked_;
  Brush brush_;
};

}  // namespace sombrero::studio
