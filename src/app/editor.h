#pragma once

#include "app/quality.h"
#include "app/runner.h"

namespace sombrero::app {

/// Holds the scene that the widgets edit, and turns edits into requests to the runner.
class Editor {
 public:
  /// The editor's state for a run, apart from its scene.
  struct Context {
    Scene saved;                         // the scene as it was last opened or saved
    bool has_unsaved_run = false;        // whether the particles cannot be regenerated from the scene
    std::optional<render::Stage> stage;  // kept fixed since a slider or a handle was moved
    std::optional<GasModel> brush_gas;   // the gas model, if the gas brush turned it on
  };

  /// Everything needed to return to a scene and its run.
  struct State {
    Source input;
    Scene original;
    std::shared_ptr<std::int64_t> full_count;
    int run = 0;
    Context context;
  };

  Editor(Runner& runner, const QualityLimits& limits) : runner_(runner), limits_(limits) {}

  void open(Source input, bool keep_count = false);
  /// Keeps the chosen device, if the preset can run on it.
  void open_preset(const std::string& name);
  /// Opens a scene or particle file, which is read on the runner's thread. A `name` replaces the file's own.
  void open_file(const std::string& path, const std::string& columns = "", const std::string& name = "",
                 const CatalogueGaps& gaps = {});
  /// Opens the recovery file that an earlier window left, under the name that the run had there.
  void open_recovered(const std::string& path, const std::string& name);
  /// Generates new particles from the scene that a saved run holds.
  void make_new_particles();
  void restart();
  [[nodiscard]] State state() const { return {input_, original_, full_count_, run_, context_}; }
  /// Also cancels any change that is being prepared. The runner must still hold the run of `state`.
  void return_to(const State& state);
  /// Also regenerates the current scene, unless the user chose its particle count.
  void set_limits(const QualityLimits& limits);

  /// Widgets edit this, and call commit() when an edit is complete.
  Scene& scene() { return input_.scene; }
  void commit();
  /// Like commit(), for a slider or a handle. Call it in each frame of a drag, and once more with `is_done`.
  /// The camera does not move. Intermediate values are previewed as fast as they can be built.
  void tweak(const render::Stage& stage, bool is_done);
  /// Also reframes the picture. A preset that has a separate version for that number of dimensions is
  /// replaced by it.
  void set_dimensions(int dimensions, const render::Stage& stage);
  /// Chooses the exact sum or blur. `hermite` needs the exact sum, so blur replaces it with leapfrog, or with
  /// `hybrid` if leapfrog is refused, until the exact sum is chosen again.
  void choose_exact(bool exact);
  /// Turns on hydrodynamics for the gas brush, until the scene restarts.
  void enable_hydrodynamics();
  View& view() { return input_.scene.view; }
  /// The view of the scene on screen, which remains the old scene until the new one has opened.
  [[nodiscard]] const View& shown_view() const {
    return before_opening_ ? before_opening_->view : input_.scene.view;
  }

  // Each of these restarts the scene.
  /// Adds a copy of galaxy `like`, or else a spiral, beside the existing galaxies.
  void add_galaxy(std::optional<std::size_t> like, const render::Stage& stage);
  void remove_galaxy(std::size_t index);
  void add_body(const render::Stage& stage);
  void remove_body(std::size_t index);
  void add_file(const std::string& path);
  void remove_file(std::size_t index);

  // These apply to the current run without restarting it.
  void add_potential(const render::Stage& stage);
  void remove_potential(std::size_t index);
  void make_multipole(std::size_t index, const std::string& path);
  /// Gives the potential parameters that suit its kind and the scene's size. The caller commits.
  void fit_potential(std::size_t index, const render::Stage& stage);

  /// Call it once per frame. It adopts the result of the last request to the runner: the automatically chosen
  /// values, or the old scene if the request was refused. Returns whether another scene has just opened.
  bool follow(const Status& status);

  /// Whether closing would lose more than the camera, the method, the device or the particle count.
  [[nodiscard]] bool has_unsaved_work() const;
  [[nodiscard]] bool has_unsaved_run() const { return context_.has_unsaved_run; }
  void notice_tool() { context_.has_unsaved_run = true; }
  void notice_saved(const Scene& saved, bool with_particles);

  [[nodiscard]] const std::string& name() const { return input_.name; }
  [[nodiscard]] bool is_particle_file() const { return input_.particles != nullptr; }
  /// Whether the input is a saved run, which also holds the scene that it began from.
  [[nodiscard]] bool can_make_new_particles() const;
  /// The scene as it was opened, for resetting a setting.
  Scene& original() { return original_; }
  /// Whether the runner has yet to answer the last request.
  [[nodiscard]] bool is_waiting() const { return waiting_; }
  [[nodiscard]] bool has_unsent_edit() const;
  /// False for a scene of listed bodies alone, in which the `particles` key has no effect.
  [[nodiscard]] bool has_chosen_count() const;
  /// The count that the scene would have at the highest quality.
  [[nodiscard]] std::int64_t max_particles() const { return std::max(*full_count_, input_.scene.particles); }
  /// Whether the quality setting limits the scene to fewer particles than it asks for.
  [[nodiscard]] bool is_limited() const {
    return has_chosen_count() && input_.scene.particles == limits_.particles_in(input_.scene) &&
           *full_count_ > input_.scene.particles;
  }

 private:
  /// The state to restore if opening a scene fails.
  struct Fallback {
    View view;
    Scene original;
  };

  /// `full_count` is the particle count that the scene asks for, or 0 when the user gave the count.
  static void limit_particles(Scene& scene, std::int64_t full_count, const QualityLimits& limits);
  void begin_opening();
  /// Sends the edits to the runner, which applies them to the current particles if it can.
  void send();

  Runner& runner_;
  QualityLimits limits_;
  Source input_;
  Scene original_;
  Scene sent_;
  std::optional<Scene> previewed_;  // the last scene that tweak() sent, which may have been refused
  Context context_;
  std::optional<Context> before_restart_;
  bool opens_unsaved_work_ = false;
  bool waiting_ = false;
  bool returning_ = false;
  int run_ = 0;
  int recoveries_ = 0;
  std::optional<Fallback> before_opening_;
  std::shared_ptr<std::int64_t> full_count_ =
      std::make_shared<std::int64_t>();  // filled in by the runner's thread, for a file
  std::shared_ptr<std::int64_t> opening_full_count_;
};

}  // namespace sombrero::app
