#pragma once

#include <functional>
#include <optional>

#include "engine/interventions.h"
#include "studio/shown_run.h"

namespace sombrero::studio {

struct Universe {
  double omega_matter = 1;
  double sigma8 = 0.9;
};

/// What the two runs of a split view may differ in.
struct Variant {
  Method method = Method::direct;
  Integrator integrator = Integrator::leapfrog;
  std::optional<Universe> universe = {};
};

Variant variant_of(const Scene& scene, bool with_universe = false);
Scene with_variant(Scene scene, const Variant& variant);

/// The main run and, in a split view, a second one of the same particles under the same physics, or of
/// another universe.
class ComparedRuns {
 public:
  explicit ComparedRuns(std::unique_ptr<ShownRun> main) { runs_.push_back(std::move(main)); }

  [[nodiscard]] ShownRun& main() const { return *runs_.front(); }
  /// Null without a split view.
  [[nodiscard]] ShownRun* second() const { return runs_.size() > 1 ? runs_.back().get() : nullptr; }
  [[nodiscard]] auto begin() const { return runs_.begin(); }
  [[nodiscard]] auto end() const { return runs_.end(); }

  [[nodiscard]] bool uses_gpu() const;
  /// False after a step that was cancelled between the two, until step_second() has made up for it.
  [[nodiscard]] bool are_in_step() const;
  [[nodiscard]] bool are_two_universes() const;

  /// Starts the second run from the main one's present state, in place of any there was.
  void split(const Variant& variant);
  void replace(std::unique_ptr<ShownRun> main, std::unique_ptr<ShownRun> second);
  void join();
  /// One step of `dt`, or without it to the main run's time; another universe goes to its redshift. Does
  /// nothing without a second run.
  void step_second(std::optional<double> dt, const View& view, Progress& progress);
  /// Gives the second run the main one's physics. If it cannot take them, it ends, and this throws.
  void match_physics();
  /// Adds particles to every run. If only the second run cannot take them, it ends.
  void add(const std::function<void(Simulation&, Progress&)>& add_to, Progress& progress);
  /// Starts every run anew from the state that `state_of` gives for it: all of them, or none. Another
  /// universe ends.
  void restart(const std::function<Snapshot(Simulation&)>& state_of);

 private:
  [[nodiscard]] double time_due_of_second() const;

  std::vector<std::unique_ptr<ShownRun>> runs_;
};

}  // namespace sombrero::studio
