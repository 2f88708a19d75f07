#pragma once

#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// What the live plots show, thinned as it grows.
class History {
 public:
  struct Sample {
    double time = 0;
    /// Of each run, as a fraction of its initial energy, or in a cosmological run of its present one. Jumps
    /// that the user caused are left out.
    std::array<double, 2> energy_drift{};
    double divergence = NAN;  // the median distance between a particle's positions in the two runs
  };
  /// Seconds, of one step and of the frame around it.
  struct Timing {
    double time = 0;
    double forces = 0, moving = 0, measuring = 0, drawing = 0;
  };

  /// The next energies will differ for another reason than the method's errors.
  void mark_discontinuity() { last_energies_.clear(); }
  /// `second` may be null. Evaluates the forces unless they are up to date.
  void measure(Simulation& main, Simulation* second, Progress& progress);
  void add(const Timing& timing);
  /// Returns whether there was anything later, in that direction of time.
  bool forget_after(double time, double direction);

  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  [[nodiscard]] const std::vector<Timing>& timings() const { return timings_; }

 private:
  std::vector<Sample> samples_;
  std::vector<Timing> timings_;  // the latest only
  std::vector<double> last_energies_;
  std::array<double, 2> energy_units_{};
};

}  // namespace sombrero::studio
