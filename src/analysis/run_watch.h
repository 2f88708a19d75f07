#pragma once

#include "analysis/self_checks.h"
#include "sombrero/engine/loading.h"

namespace sombrero {

/// Takes "note" or "warning", and the message.
using Say = std::function<void(std::string_view kind, std::string_view message)>;

/// As start_of(), and says what was assumed.
Snapshot start_and_say(Source& input, const Say& say, Progress& progress);

/// Says what is wrong with a run: at its start, as it goes on, and at its end.
class RunWatch {
 public:
  /// Before start_of(), which fills in the scene and takes the particles away.
  RunWatch(const Source& input, Say say);

  /// Shortens a fitted step, if it has to be. It comes before anything that counts steps.
  void settle_step(Simulation& simulation, Progress& progress) const;
  /// Says why the simulation is on its device, and what is wrong with its settings and its forces.
  void check_start(Simulation& simulation, Progress& progress);
  /// Starts to follow the energy, and returns it.
  double follow_energy(Simulation& simulation, Progress& progress = Progress::unwatched());
  /// Makes the checks that are due. Unless `throttled`, that of the energy is.
  void after_step(Simulation& simulation, Progress& progress = Progress::unwatched(), bool throttled = true);
  /// Returns the energy.
  double check_end(Simulation& simulation);
  /// The particles or the physics have changed, so check_start() and follow_energy() come again.
  void notice_change(const Scene& scene);

  [[nodiscard]] const std::optional<EnergyBaseline>& baseline() const { return checks_.baseline(); }
  [[nodiscard]] double drift() const { return checks_.drift(); }
  [[nodiscard]] double yardstick() const { return checks_.yardstick(); }

 private:
  void tell_of_forces();

  Say say_;
  SelfChecks checks_;
  bool step_is_fitted_;
  bool told_of_forces_ = false;
  double drift_told_ = 0;
};

}  // namespace sombrero
