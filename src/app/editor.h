#pragma once

#include "app/quality.h"
#include "app/runner.h"

namespace sombrero::app {

/// The scene as the widgets show it, and what an edit means for the runner.
class Editor {
 public:
  /// What a run has beside its scene.
  struct Context {
    Scene saved;                         // as it was last opened or saved
    bool has_unsaved_run = false;        // its particles cannot be made again from the scene
    std::optional<render::Stage> stage;  // held since a slider or a handle was moved
    std::optional<GasModel> brush_gas;   // the model, if it was the gas brush that turned it on
  };

  /// What it takes to come back to a scene and its run.
  struct State {
    Source input;
    Scene original;
    std::shared_ptr<std::int64_t> full;
    int run = 0;
    Context context;
  };

  Editor(Runner& runner, const QualityLimits& limits) : runner_(runner), limits_(limits) {}

  void open(Source input, bool keep_count = false);
  /// Keeps the chosen device, if the preset can run on it.
  void open_preset(const std::string& name);
  /// A scene or particle file, read on the runner's thread.
  void open_file(const std::string& path, const std::string& columns = "");
  /// The copy that an earlier window left, under the name that it had there.
  void open_recovered(const std::string& path, const std::string& name);
  /// From the scene that a saved run holds.
  void make_new_particles();
  void restart();
  [[nodiscard]] State state() const { return {input_, original_, full_, run_, context_}; }
  /// Also gives up any change that is being prepared. The runner must still keep that run.
  void return_to(const State& state);
  /// Also remakes the present scene, unless its particle count is the user's own.
  void set_limits(const QualityLimits& limits);

  /// Widgets edit this, and call commit() when an edit is complete.
  Scene& scene() { return input_.scene; }
  void commit();
  /// The same for a slider or a handle, in each frame that it is held and once more when it `is_done`. The
  /// camera stays. Values on the way are shown as fast as they can be built.
  void tweak(const render::Stage& stage, bool is_done);
  /// Also frames the picture anew. A preset that has a model of its own for that space gives way to it.
  void set_dimensions(int dimensions, const render::Stage& stage);
  /// The exact sum or blur. `hermite` has only the former, so it gives way to leapfrog, and comes back.
  void choose_exact(bool exact);
  /// For the gas brush, until the scene starts again.
  void let_gas_flow();
  View& view() { return input_.scene.view; }
  /// That of the scene on screen, which is the old one until another has opened.
  [[nodiscard]] const View& shown_view() const {
    return before_opening_ ? before_opening_->view : input_.scene.view;
  }

  // Each of these starts the scene again.
  /// A copy of galaxy `like`, or else a spiral, beside those there are.
  void add_galaxy(std::optional<std::size_t> like, const render::Stage& stage);
  void remove_galaxy(std::size_t index);
  void add_body(const render::Stage& stage);
  void remove_body(std::size_t index);
  void add_file(const std::string& path);
  void remove_file(std::size_t index);

  // These act on the run as it goes on.
  void add_potential(const render::Stage& stage);
  void remove_potential(std::size_t index);
  /// Gives it parameters that suit its kind and the scene's size. The caller commits.
  void fit_potential(std::size_t index, const render::Stage& stage);

  /// Once a frame. Takes over what the runner made of the last request: fitted values, or the old scene if it
  /// was refused. Returns whether another scene has just opened.
  bool follow(const Status& status);

  /// Whether closing would lose more than the camera, the method, the device or the particle count.
  [[nodiscard]] bool has_unsaved_work() const;
  [[nodiscard]] bool has_unsaved_run() const { return context_.has_unsaved_run; }
  void notice_tool() { context_.has_unsaved_run = true; }
  void notice_saved(const Scene& saved, bool with_particles);

  [[nodiscard]] const std::string& name() const { return input_.name; }
  [[nodiscard]] bool is_particle_file() const { return input_.particles != nullptr; }
  /// Whether it is a saved run, which also holds the scene that it began from.
  [[nodiscard]] bool can_make_new_particles() const;
  /// The scene as it was opened, for putting a setting back.
  Scene& original() { return original_; }
  /// Whether the runner has yet to answer the last request.
  [[nodiscard]] bool is_waiting() const { return waiting_; }
  [[nodiscard]] bool has_unsent_edit() const;
  /// False for a scene of listed bodies alone, in which the `particles` key counts for nothing.
  [[nodiscard]] bool has_chosen_count() const;
  /// The count that the scene would have at the highest quality.
  [[nodiscard]] std::int64_t most_particles() const { return std::max(*full_, input_.scene.particles); }
  /// Whether the quality holds the scene to fewer particles than its own.
  [[nodiscard]] bool is_limited() const {
    return has_chosen_count() && input_.scene.particles == limits_.particles_in(input_.scene) &&
           *full_ > input_.scene.particles;
  }

 private:
  /// What to go back to if an opening fails.
  struct Fallback {
    View view;
    Scene original;
  };

  /// `full` is the scene's own count of particles, or 0 when the user gave the count.
  static void limit_particles(Scene& scene, std::int64_t full, const QualityLimits& limits);
  void begin_opening();
  /// Has the runner apply the edits, to the present particles if it can.
  void send();

  Runner& runner_;
  QualityLimits limits_;
  Source input_;
  Scene original_;
  Scene sent_;
  std::optional<Scene> previewed_;  // the last that tweak() sent, which may have been refused
  Context context_;
  std::optional<Context> before_restart_;
  bool opens_unsaved_work_ = false;
  bool waiting_ = false;
  bool returning_ = false;
  int run_ = 0;
  int recoveries_ = 0;
  std::optional<Fallback> before_opening_;
  std::shared_ptr<std::int64_t> full_ =
      std::make_shared<std::int64_t>();  // filled in by the runner's thread, for a file
  std::shared_ptr<std::int64_t> full_of_opening_;
};

}  // namespace sombrero::app
