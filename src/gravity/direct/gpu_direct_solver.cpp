// Direct summation, in slices of a few milliseconds. Short slices do not trigger the driver's watchdog, let
// the window draw between them, and stay below llvmpipe's limit of 65,535 loop iterations per thread.

#include <optional>

#include "compute/gl/context.h"
#include "compute/gl/shader_setup.h"
#include "compute/gl/timing.h"
#include "gravity/direct/direct_layout.glsl.h"
#include "gravity/ewald.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"

namespace sombrero::gpu {
namespace {

static_assert(kEwaldTerms == Ewald::kTerms);

/// Sizes each slice from the measured time of earlier ones. The host runs one slice ahead of the device, so
/// that neither is idle and cancellation is prompt.
class SlicePacer {
 public:
  [[nodiscard]] std::size_t pairs_per_slice() const { return static_cast<std::size_t>(pairs_per_slice_); }

  template <class Work>
  void run(std::size_t pairs, Work&& work) {
    Slice& slice = slices_[next_++ % slices_.size()];
    if (slice.done) {
      slice.done->wait();
      update_slice_size(slice);
    }
    slice.watch.start();
    work();
    slice.watch.stop();
    slice.pairs = static_cast<double>(pairs);
    slice.done.emplace();
  }

 private:
  struct Slice {
    gl::DeviceStopwatch watch;
    std::optional<gl::Fence> done;
    double pairs = 0;
  };

  void update_slice_size(const Slice& slice) {
    // In seconds: half a frame at 60 Hz on a GPU, or an acceptable cancellation delay on a software renderer.
    const double target_seconds = gl::require_device().is_software ? 0.1 : 0.008;
    const double seconds = slice.watch.seconds();
    // A short slice may not have saturated the device, so it can only lengthen the next slice. Its time is
    // too imprecise to justify more than a factor of 16.
    const double fitting = slice.pairs * std::min(target_seconds / std::max(seconds, 1e-9), 16.0);
    pairs_per_slice_ = seconds > target_seconds ? fitting : std::max(pairs_per_slice_, fitting);
  }

  double pairs_per_slice_ = 3e7;  // initial value: 0.1 s at a slow 3e8 pairs per second
  std::array<Slice, 2> slices_;
  std::size_t next_ = 0;
};

class EwaldWaves {
 public:
  EwaldWaves(const ForceSetup& setup, const Ewald& ewald)
      : count_(setup.count),
        wave_count_(ewald.waves.size()),
        waves_(wave_count_ * sizeof(Record), ewald.waves.data()),
        amplitudes_(wave_count_ * sizeof(glm::vec2)),
        measure_(make_stage("gravity/direct/ewald_waves.comp", setup, "AMPLITUDES")),
        apply_(make_stage("gravity/direct/ewald_waves.comp", setup, "ACCELERATE")) {
    apply_.set("wave_count", wave_count_).set("self_potential", ewald.self_potential);
    apply_.set("potential_offset", ewald.potential_offset);
  }

  void add(Progress& progress) {
    constexpr std::size_t kMaxSlice = std::size_t{1} << 20;
    waves_.bind(kWavesBuffer);
    amplitudes_.bind(kAmplitudesBuffer);
    for (gl::Program* stage : {&measure_, &apply_}) {
      for (std::size_t begin = 0, end = 0; begin < count_; begin = end) {
        progress.report(1);
        // The amplitudes' rounding depends on the slicing, so their slices are fixed, at 64 terms per thread.
        const std::size_t slice = stage == &measure_ ? 16384
                                                     : std::clamp(pacer_.pairs_per_slice() / wave_count_,
                                                                  gl::kGroupSize, kMaxSlice);
        end = std::min(begin + slice, count_);
        pacer_.run((end - begin) * wave_count_, [&] {
          stage->set("slice_begin", begin).set("slice_end", end);
          stage->run_groups(stage == &measure_ ? wave_count_ : divide_up(end - begin, gl::kGroupSize));
        });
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
  SlicePacer pacer_;
};

/// The division of the pairs into jobs. It depends only on the count, so rounding does not depend on the
/// slicing. `sombrero-benchmarks gpu` times the result.
struct DirectJobs {
  /// Four times the number of groups that the largest GPUs run at once, so that they idle little at the end.
  static constexpr std::size_t kJobsToFill = 4096;
  /// With four targets, a thread's loops then run about 20,000 times, well within llvmpipe's limit.
  static constexpr std::size_t kMaxRunLength = 4096;
  /// From this count, four targets per thread still give (8192 / 1024) (8192 / 256) = 256 jobs, two per
  /// multiprocessor.
  static constexpr std::size_t kMinCountForFourTargets = 8192;

  explicit DirectJobs(std::size_t count)
      : targets_per_thread(count >= kMinCountForFourTargets ? 4 : 1),
        target_blocks(divide_up(count, gl::kGroupSize * targets_per_thread)),
        run_length(
            std::min(divide_up(divide_up(count, gl::kGroupSize), divide_up(kJobsToFill, target_blocks)) *
                         gl::kGroupSize,
                     kMaxRunLength)),
        runs_per_round(std::min(divide_up(kJobsToFill, target_blocks), divide_up(count, run_length))) {}

  int targets_per_thread;
  std::size_t target_blocks;
  std::size_t run_length;
  std::size_t runs_per_round;
};

class DirectSolver final : public Solver {
 public:
  explicit DirectSolver(const ForceSetup& setup)
      : count_(setup.count),
        jobs_(count_),
        sums_(GL_RGBA32F, jobs_.runs_per_round * count_),
        pairs_(make_program("gravity/direct/direct.comp", setup, "pairs",
                            {{"TARGETS", jobs_.targets_per_thread}, {"MIXED", setup.softenings ? 1 : 0}})),
        total_(make_program("gravity/direct/direct_total.comp", setup, "total")) {
    pairs_.set("target_blocks", jobs_.target_blocks).set("run_length", jobs_.run_length);
    set_force_law(pairs_, common_law(setup)).set("count", count_);
    if (setup.softenings)
      half_softening2_.emplace(GL_R32UI, count_, setup.softenings->half_softening2.data());
    total_.set("count", count_).set("runs", jobs_.runs_per_round);
    if (!setup.periodic) return;
    const Ewald ewald(setup);
    waves_.emplace(setup, ewald);
    pairs_.set("smooth_force_factor", ewald.smooth_force_factor)
        .set("smooth_potential", ewald.smooth_potential);
    pairs_.set("smooth_variable", glm::vec3(Ewald::kCore, ewald.scale, ewald.shift));
  }

  void solve(Progress& progress) override {
    const std::size_t pairs_per_job = gl::kGroupSize * jobs_.targets_per_thread * jobs_.run_length;
    sums_.bind(kRunSumsImage);
    if (half_softening2_) half_softening2_->bind(kSofteningsImage);
    for (std::size_t source = 0; source < count_; source += jobs_.runs_per_round * jobs_.run_length) {
      const std::size_t all =
          jobs_.target_blocks * std::min(jobs_.runs_per_round, divide_up(count_ - source, jobs_.run_length));
      for (std::size_t first = 0, end = 0; first < all; first = end) {
        progress.report(static_cast<double>(source) / static_cast<double>(count_));
        const std::size_t slices =
            std::max<std::size_t>((all - first) * pairs_per_job / (pacer_.pairs_per_slice() + 1), 1);
        end = first + divide_up(all - first, slices);
        pacer_.run((end - first) * pairs_per_job, [&] {
          pairs_.set("round_begin", source)
              .set("first_job", first)
              .set("end_job", end)
              .run_groups(end - first);
        });
      }
    }
    total_.run_threads(count_);
    if (waves_) waves_->add(progress);
  }

 private:
  std::size_t count_;
  DirectJobs jobs_;
  gl::TexelBuffer sums_;
  std::optional<gl::TexelBuffer> half_softening2_;
  gl::Program pairs_;
  gl::Program total_;
  SlicePacer pacer_;
  std::optional<EwaldWaves> waves_;
};

}  // namespace

std::unique_ptr<Solver> make_direct(const ForceSetup& setup) { return std::make_unique<DirectSolver>(setup); }

}  // namespace sombrero::gpu
