// Direct summation, in slices of a few milliseconds. Short slices do not trigger the driver's watchdog, let
// the window draw between them, and stay below llvmpipe's limit of 65,535 loop iterations per thread.

#include <optional>

#include "compute/gl/active_slices.h"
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

  /// `pairs` is 0 if the host does not know how many the slice has. Its time then sizes no later slice.
  template <class Work>
  void run(std::size_t pairs, Work&& work) {
    Slice& slice = slices_[next_++ % slices_.size()];
    if (slice.done) {
      slice.done->wait();
      if (slice.pairs > 0) update_slice_size(slice);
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

/// Sets the uniforms of shaders/gravity/direct/pair.glsl.
void set_pair_law(gl::Program& program, const ForceSetup& setup, const std::optional<Ewald>& ewald) {
  set_force_law(program, common_law(setup)).set("count", setup.count);
  if (!ewald) return;
  program.set("smooth_force_factor", ewald->smooth_force_factor);
  program.set("smooth_potential", ewald->smooth_potential);
  program.set("smooth_variable", glm::vec3(Ewald::kCore, ewald->scale, ewald->shift));
}

class EwaldWaves {
 public:
  /// It serves either all the bound bodies, or an ActiveSet.
  EwaldWaves(const ForceSetup& setup, const Ewald& ewald, bool of_active)
      : count_(setup.count),
        wave_count_(ewald.waves.size()),
        waves_(wave_count_ * sizeof(Record), ewald.waves.data()),
        amplitudes_(wave_count_ * sizeof(glm::vec2)),
        measure_({"gravity/direct/ewald_waves.comp"},
                 {{"STAGE", "AMPLITUDES"}, {"ACTIVE", of_active ? 1 : 0}}),
        apply_({"gravity/direct/ewald_waves.comp"},
               {{"STAGE", "ACCELERATE"}, {"ACTIVE", of_active ? 1 : 0}}) {
    apply_.set("wave_count", wave_count_).set("self_potential", ewald.self_potential);
    apply_.set("potential_offset", ewald.potential_offset).set("count", count_);
  }

  void add(Progress& progress) {
    waves_.bind(kWavesBuffer);
    amplitudes_.bind(kAmplitudesBuffer);
    for (gl::Program* stage : {&measure_, &apply_}) {
      for (std::size_t begin = 0, end = 0; begin < count_; begin = end) {
        progress.report(1);
        const std::size_t slice = stage == &measure_ ? kSourcesPerSlice : targets_per_slice(pacer_);
        end = std::min(begin + slice, count_);
        pacer_.run((end - begin) * wave_count_, [&] {
          stage->set("slice_begin", begin).set("slice_end", end);
          stage->run_groups(stage == &measure_ ? wave_count_ : divide_up(end - begin, gl::kGroupSize));
        });
      }
    }
  }

  /// The modes still need every source. `paced_by` has timed some pairs, which cost about as much as these.
  void add(const ActiveSet& active, ActiveSlices& slices, const SlicePacer& paced_by) {
    waves_.bind(kWavesBuffer);
    amplitudes_.bind(kAmplitudesBuffer);
    // A group for each mode, unless the substep is idle.
    slices.plan(active, active.most_active, active.most_active, wave_count_);
    for (std::size_t begin = 0; begin < count_; begin += kSourcesPerSlice) {
      measure_.set("slice_begin", begin).set("slice_end", std::min(begin + kSourcesPerSlice, count_));
      slices.run_layers(measure_, 0);
    }
    const std::size_t per_slice = targets_per_slice(paced_by);
    const std::size_t all = slices.plan(active, per_slice, gl::kGroupSize);
    for (std::size_t slice = 0; slice < all; ++slice)
      slices.run(apply_.set("slice_begin", slice * per_slice).set("slice_end", (slice + 1) * per_slice),
                 slice);
  }

 private:
  /// The amplitudes' rounding depends on the slicing, so their slices are fixed, at 64 terms per thread.
  static constexpr std::size_t kSourcesPerSlice = 16384;

  [[nodiscard]] std::size_t targets_per_slice(const SlicePacer& pacer) const {
    return std::clamp(pacer.pairs_per_slice() / wave_count_, gl::kGroupSize, std::size_t{1} << 20);
  }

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

/// The sum for the active particles alone. The host does not know how many they are, so it submits slices for
/// the most that there can be.
class ActivePairs {
 public:
  ActivePairs(const ForceSetup& setup, const std::optional<Ewald>& ewald)
      : count_(setup.count),
        run_length_(std::min(divide_up(count_, kRuns * gl::kGroupSize) * gl::kGroupSize, kMaxRunLength)),
        runs_(setup.total_mass > 0 ? divide_up(count_, run_length_) : 0),
        most_blocks_(std::min(divide_up(count_, gl::kGroupSize),
                              divide_up(kMostSums / gl::kGroupSize, std::max<std::size_t>(runs_, 1)))),
        sums_(GL_RGBA32F, std::max<std::size_t>(runs_, 1) * most_blocks_ * gl::kGroupSize),
        pairs_(make_stage("gravity/direct/direct_active.comp", setup, "PAIRS", "pairs")),
        total_(make_stage("gravity/direct/direct_active.comp", setup, "TOTAL", "total")) {
    set_pair_law(pairs_, setup, ewald);
    pairs_.set("run_length", run_length_).set("is_mixed", setup.softenings ? 1 : 0);
    total_.set("count", count_).set("runs", runs_);
    if (ewald) waves_.emplace(setup, *ewald, true);
  }

  void solve(const ActiveSet& active, SlicePacer& pacer, Progress& progress) {
    const std::size_t blocks = runs_ > 0 ? pacer.pairs_per_slice() / (count_ * gl::kGroupSize) : most_blocks_;
    const std::size_t per_slice = std::clamp<std::size_t>(blocks, 1, most_blocks_) * gl::kGroupSize;
    const std::size_t all = slices_.plan(active, per_slice, gl::kGroupSize, runs_);
    sums_.bind(kRunSumsImage);
    for (std::size_t slice = 0; slice < all; ++slice) {
      const auto work = [&] {
        for (gl::Program* stage : {&pairs_, &total_})
          stage->set("slice_begin", slice * per_slice).set("per_slice", per_slice);
        slices_.run_layers(pairs_, slice);
        slices_.run(total_, slice);
      };
      if (all <= kUnpacedSlices) {
        work();
        continue;
      }
      progress.report(static_cast<double>(slice) / static_cast<double>(all));
      pacer.run(0, work);
    }
    if (waves_) waves_->add(active, slices_, pacer);
  }

 private:
  /// So few slices take so little time that the host need not keep pace with the device.
  static constexpr std::size_t kUnpacedSlices = 4;
  /// Even one target then gives a group to half the multiprocessors of the largest GPUs.
  static constexpr std::size_t kRuns = 64;
  static constexpr std::size_t kMaxRunLength = 16384;  // within llvmpipe's limit on loops
  static constexpr std::size_t kMostSums = std::size_t{1} << 22;

  std::size_t count_, run_length_, runs_, most_blocks_;
  gl::TexelBuffer sums_;
  gl::Program pairs_, total_;
  ActiveSlices slices_;
  std::optional<EwaldWaves> waves_;
};

class DirectSolver final : public Solver {
 public:
  explicit DirectSolver(const ForceSetup& setup)
      : setup_(setup),
        count_(setup.count),
        jobs_(count_),
        sums_(GL_RGBA32F, jobs_.runs_per_round * count_),
        pairs_(make_program("gravity/direct/direct.comp", setup, "pairs",
                            {{"TARGETS", jobs_.targets_per_thread}, {"MIXED", setup.softenings ? 1 : 0}})),
        total_(make_program("gravity/direct/direct_total.comp", setup, "total")) {
    pairs_.set("target_blocks", jobs_.target_blocks).set("run_length", jobs_.run_length);
    if (setup.periodic) waves_.emplace(setup, ewald_.emplace(setup), false);
    set_pair_law(pairs_, setup, ewald_);
    if (setup.softenings)
      half_softening2_.emplace(GL_R32UI, count_, setup.softenings->half_softening2.data());
    total_.set("count", count_).set("runs", jobs_.runs_per_round);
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

  void solve_active(const ActiveSet& active, Progress& progress) override {
    if (!active_pairs_) active_pairs_.emplace(setup_, ewald_);
    if (half_softening2_) half_softening2_->bind(kSofteningsImage);
    active_pairs_->solve(active, pacer_, progress);
  }

  [[nodiscard]] std::size_t short_step_capacity() const override {
    const std::size_t blocks = std::max<std::size_t>(pacer_.pairs_per_slice() / (count_ * gl::kGroupSize), 1);
    // No more than two slices, since most short substeps leave even the first nearly empty.
    return std::min(2 * blocks, divide_up(count_ + 1, gl::kGroupSize)) * gl::kGroupSize;
  }

 private:
  ForceSetup setup_;
  std::size_t count_;
  DirectJobs jobs_;
  gl::TexelBuffer sums_;
  std::optional<gl::TexelBuffer> half_softening2_;
  gl::Program pairs_;
  gl::Program total_;
  SlicePacer pacer_;
  std::optional<Ewald> ewald_;
  std::optional<EwaldWaves> waves_;
  std::optional<ActivePairs> active_pairs_;
};

}  // namespace

std::unique_ptr<Solver> make_direct(const ForceSetup& setup) { return std::make_unique<DirectSolver>(setup); }

}  // namespace sombrero::gpu
