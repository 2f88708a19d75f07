// The exact sum, in slices of a few milliseconds: they keep a driver's watchdog quiet, let the window draw
// between them, and stay below llvmpipe's limit of 65,535 loop iterations a thread.

#include <deque>
#include <optional>

#include "sombrero/core/ewald.h"
#include "sombrero/gl/context.h"
#include "sombrero/gpu/shader_setup.h"
#include "sombrero/gpu/solver.h"

namespace sombrero::gpu {
namespace {

/// Lets the host run one slice ahead of the device, so that neither idles and a cancel acts soon.
class SlicePacer {
 public:
  explicit SlicePacer(Progress& progress) : progress_(progress) {}

  void before_slice(double fraction) {
    if (std::exchange(first_, false)) return;
    in_flight_.emplace_back();
    if (in_flight_.size() > 1) {
      in_flight_.front().wait();
      in_flight_.pop_front();
    }
    progress_.report(fraction);
  }

 private:
  Progress& progress_;
  bool first_ = true;
  std::deque<gl::Fence> in_flight_;
};

class EwaldWaves {
 public:
  EwaldWaves(const ForceSetup& setup, const Ewald& ewald)
      : count_(setup.count),
        wave_count_(ewald.waves.size()),
        waves_(wave_count_ * sizeof(Record), ewald.waves.data()),
        amplitudes_(wave_count_ * sizeof(glm::vec2)),
        measure_(make_stage("ewald_waves.comp", setup, 0)),
        apply_(make_stage("ewald_waves.comp", setup, 1)) {
    apply_.set("wave_count", wave_count_).set("self_potential", ewald.self_potential);
    apply_.set("potential_offset", ewald.potential_offset);
  }

  void add(std::size_t pairs_per_slice, SlicePacer& pacer) {
    waves_.bind(2);
    amplitudes_.bind(3);
    const std::size_t slice = std::max(pairs_per_slice / wave_count_, gl::kGroupSize);
    for (gl::Program* stage : {&measure_, &apply_}) {
      for (std::size_t begin = 0; begin < count_; begin += slice) {
        pacer.before_slice(1);
        const std::size_t end = std::min(begin + slice, count_);
        stage->set("slice_begin", begin).set("slice_end", end);
        stage->run_groups(stage == &measure_ ? wave_count_ : divide_up(end - begin, gl::kGroupSize));
      }
    }
  }

 private:
  std::size_t count_;
  std::size_t wave_count_;
  gl::Buffer waves_;
  gl::Buffer amplitudes_;
  gl::Program measure_;
  gl::Program apply_;
};

class DirectSolver final : public Solver {
 public:
  explicit DirectSolver(const ForceSetup& setup)
      : count_(setup.count),
        targets_per_thread_(count_ >= (gl::require_device().is_software ? 2048 : 262144) ? 4 : 1),
        pairs_per_slice_((gl::require_device().is_software ? 32'000'000 : 2'000'000'000) /
                         (setup.periodic ? 4 : 1)),
        pairs_(make_program("direct.comp", setup, {{"TARGETS", targets_per_thread_}})) {
    if (!setup.periodic) return;
    const Ewald ewald(setup);
    waves_.emplace(setup, ewald);
    pairs_.set("smooth_pull", ewald.smooth_pull).set("smooth_potential", ewald.smooth_potential);
    pairs_.set("smooth_variable", glm::vec3(Ewald::kCore, ewald.scale, ewald.shift));
  }

  void solve(Progress& progress) override {
    // A slice takes many targets, to fill the device, and as many sources as its budget then allows.
    constexpr std::size_t kFewestTiles = 4;
    constexpr std::size_t kMostTiles = 16;
    const std::size_t group_targets = gl::kGroupSize * targets_per_thread_;
    const std::size_t tiles =
        std::clamp(pairs_per_slice_ / count_ / gl::kGroupSize, kFewestTiles, kMostTiles);
    const std::size_t sources = tiles * gl::kGroupSize;
    const std::size_t targets = divide_up(pairs_per_slice_ / sources, group_targets) * group_targets;

    SlicePacer pacer(progress);
    for (std::size_t source = 0; source < count_; source += sources) {
      for (std::size_t target = 0; target < count_; target += targets) {
        pacer.before_slice(static_cast<double>(source) / static_cast<double>(count_));
        pairs_.set("target_begin", target)
            .set("source_begin", source)
            .set("source_end", std::min(source + sources, count_));
        pairs_.run_groups(divide_up(std::min(targets, count_ - target), group_targets));
      }
    }
    if (waves_) waves_->add(pairs_per_slice_, pacer);
  }

 private:
  std::size_t count_;
  int targets_per_thread_;  // several only when there are enough to fill the device anyway
  std::size_t pairs_per_slice_;
  gl::Program pairs_;
  std::optional<EwaldWaves> waves_;
};

}  // namespace

std::unique_ptr<Solver> make_direct(const ForceSetup& setup) { return std::make_unique<DirectSolver>(setup); }

}  // namespace sombrero::gpu
