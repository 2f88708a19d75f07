#pragma once

#include <algorithm>
#include <utility>

#include "stepping/leapfrog_layout.glsl.h"

namespace sombrero::gpu {

/// Predicts how many short substeps to submit before the next whole one. The device gives each substep the
/// next time at which a step ends, so a wrong prediction costs only time: surplus short substeps are idle,
/// and a whole one serves a small substep as well.
class SubstepPlan {
 public:
  /// The host reads a status after this many short substeps, and it is the status of the batch before.
  static constexpr std::uint32_t kBatch = 32;

  void begin_interval() {
    last_run_ = std::exchange(longest_run_, 0);
    left_ = usual_run();
  }
  [[nodiscard]] bool is_whole() const { return left_ == 0; }
  void count_short() { --left_; }

  void after_whole(const StepStatus& status) {
    longest_run_ = status.longest_run;
    // The deepest level may last only for one encounter, so a run is followed in growing pieces.
    left_ =
        status.run == 0 ? usual_run() : with_margin(std::min(status.run_ahead, 4 * (status.run + kBatch)));
  }
  void after_batch(const StepStatus& earlier) {
    const bool goes_on = earlier.run_ahead > kBatch;
    left_ = earlier.is_idle != 0 ? 0 : std::max(left_, goes_on ? kBatch + 1 : 0);
  }

 private:
  static std::uint32_t with_margin(std::uint32_t run) { return run + (run + 3) / 4; }
  [[nodiscard]] std::uint32_t usual_run() const { return with_margin(std::max(last_run_, longest_run_)); }

  std::uint32_t last_run_ = 0;     // the longest run of small substeps in the last interval
  std::uint32_t longest_run_ = 0;  // and in this one
  std::uint32_t left_ = 0;
};

}  // namespace sombrero::gpu
