#pragma once

#include "analysis/star_systems.h"
#include "analysis/totals.h"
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
        checkpoint_(simulation.checkpoint()),
        simulation_(&simulation),
        progress_(&progress) {}
  Observation(const Observation&) = delete;
  Observation& operator=(const Observation&) = delete;

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Snapshot& snapshot() const {
    if (!snapshot_ && checkpoint_) snapshot_ = checkpoint_->snapshot();
    return snapshot_.value();
  }
  /// The same without a copy of the particles.
  [[nodiscard]] ParticleView view() const {
    return checkpoint_ ? checkpoint_->view() : ParticleView::of(snapshot());
  }
  [[nodiscard]] Progress& progress() const { return *progress_; }
  [[nodiscard]] Simulation& simulation() const {
    if (simulation_ == nullptr) throw Failure("this measurement needs a simulation, not only its particles");
    return *simulation_;
  }

  const Diagnostics& totals() {
    Simulation& running = simulation();
    if (!totals_) totals_ = diagnose(running, checkpoint_.value(), progress());
    return *totals_;
  }
  const GalaxyStructure& galaxy(std::size_t index) {
    return galaxies_.try_emplace(index, scene_, view(), index).first->second;
  }
  const ClusterCore& core(std::size_t index);
  const TidalLimit& tidal_limit(std::size_t index);
  /// Of all the real bodies.
  const StarSystems& star_systems();
  /// The least massive galaxy that has more than a few particles with mass, or else the first.
  [[nodiscard]] std::size_t satellite() const;

 private:
  const Scene& scene_;
  std::optional<Checkpoint> checkpoint_;  // of a simulation
  mutable std::optional<Snapshot> snapshot_;
  Simulation* simulation_ = nullptr;
  Progress* progress_ = &Progress::unwatched();
  std::optional<Diagnostics> totals_;
  std::map<std::size_t, GalaxyStructure> galaxies_;
  std::map<std::size_t, ClusterCore> cores_;
  std::map<std::size_t, TidalLimit> tidal_limits_;
  std::optional<StarSystems> star_systems_;
};

}  // namespace sombrero::analysis
