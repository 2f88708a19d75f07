#pragma once

#include "compute/array_ops.h"
#include "modules/friction/friction.h"
#include "particles/store.h"

namespace sombrero::modules::friction {

/// Supplies friction's surveys. Reading a GPU's present state would leave it idle. So there a survey is
/// extrapolated from those at the starts of the last two intervals, wherever that is as accurate as the
/// steps. It holds no state of the run: after any break in the run, it reads the present state.
class Surveyor {
 public:
  using Use = std::function<void(Friction::Survey&)>;

  /// Both must outlive it.
  Surveyor(const Friction& friction, ArrayOps& arrays) : friction_(friction), arrays_(arrays) {}

  [[nodiscard]] Friction::Survey between_intervals(const Store& state, double time) const;
  /// Each passes a survey to `kick`, which changes its velocities and the state's.
  void start_interval(const Store& state, double time, const Use& kick);
  void end_interval(const Store& state, double time, const Use& kick);

 private:
  struct Request {
    std::shared_ptr<RecordSample> positions, velocities;
    double time = 0;
  };

  [[nodiscard]] Request request(const Store& state, double time) const;
  [[nodiscard]] Friction::Survey receive(const Request& sent) const;
  void kick_and_note(Friction::Survey& now, const Use& kick);
  [[nodiscard]] bool continues(const Store& state) const;

  const Friction& friction_;
  ArrayOps& arrays_;
  std::optional<Request> start_;                // of the present interval
  std::optional<Friction::Survey> last_start_;  // of the one before, with friction's later kicks added
  Friction::Survey end_;                        // of the last interval, which left these arrays
  std::weak_ptr<DeviceArray> end_positions_, end_velocities_;
};

}  // namespace sombrero::modules::friction
