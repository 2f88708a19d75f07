#pragma once

#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/structure.h"

namespace sombrero::analysis {

/// One moment of a run, as measurements see it. What several of them need is computed once, on first use.
/// It refers to the scene or the simulation that it was made from.
class Observation {
 public:
  /// Particles alone, which serve any measurement but those of Subject::simulation.
  Observation(const Scene& scene, Snapshot snapshot) : scene_(scene), snapshot_(std::move(snapshot)) {}
  explicit Observation(Simulation& simulation, Progress& progress = Progress::unwatched())
      : scene_(simulation.scene()),
        snapshot_(simulation.snapshot()),
        simulation_(&simulation),
        progress_(&progress) {}
  Observation(const Observation&) = delete;
  Observation& operator=(const Observation&) = delete;

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] Progress& progress() const { return *progress_; }
  [[nodiscard]] Simulation& simulation() const {
    if (simulation_ == nullptr) throw Failure("this measurement needs a simulation, not only its particles");
    return *simulation_;
  }

  const Diagnostics& totals() {
    if (!totals_) totals_ = diagnose(simulation(), snapshot_, progress());
    return *totals_;
  }
  const GalaxyStructure& galaxy(std::size_t index) {
    return galaxies_.try_emplace(index, scene_, snapshot_, index).first->second;
  }

 private:
  const Scene& scene_;
  Snapshot snapshot_;
  Simulation* simulation_ = nullptr;
  Progress* progress_ = &Progress::unwatched();
  std::optional<Diagnostics> totals_;
  std::map<std::size_t, GalaxyStructure> galaxies_;
};

}  // namespace sombrero::analysis
