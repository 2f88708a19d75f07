#pragma once

#include "engine/simulation_access.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// A sample of each component of one galaxy, with masses scaled to stand for all of its particles. It comes
/// from a GPU in pieces, one for each frame.
class GalaxySample {
 public:
  GalaxySample(const Simulation& simulation, std::size_t galaxy);

  [[nodiscard]] bool suits(const Simulation& simulation, std::size_t galaxy) const {
    return identities_ == simulation.state().columns && galaxy_ == galaxy;
  }
  [[nodiscard]] bool is_under_way() const { return positions_ != nullptr; }
  void start(Simulation& simulation);
  /// Fetches a piece, and returns whether that was the last.
  bool advance();
  /// The particles as they were at start().
  Snapshot finish();

 private:
  std::shared_ptr<const Particles> identities_;
  std::size_t galaxy_;
  Snapshot sample_;
  std::vector<std::uint32_t> rows_;  // of its particles in the simulation
  Frame frame_;
  std::shared_ptr<RecordSample> positions_, velocities_;
};

}  // namespace sombrero::studio
