// The sample is given to the direct solver as the active particles of a substep in which no time has passed.

#include "compute/gl/active_set.h"
#include "compute/gl/gpu_arrays.h"
#include "compute/gl/program.h"
#include "gravity/direct/sampled_sum.h"
#include "gravity/solver_factories.h"

namespace sombrero::gpu {
namespace {

class SampleAsActiveSet final : public SampledSum {
 public:
  explicit SampleAsActiveSet(const ForceSetup& setup) : count_(setup.count), solver_(make_direct(setup)) {}

  void solve(const Array& bodies, std::span<const std::uint32_t> rows, const Array& forces,
             Progress& progress) override {
    if (rows_.buffer().size() < rows.size_bytes()) rows_ = gl::TexelBuffer(GL_R32UI, rows.size());
    rows_.buffer().write(rows.data(), rows.size_bytes());
    StepClock clock{};
    clock.due = glm::uvec4(divide_up(rows.size(), gl::kGroupSize), 1, 1, rows.size());
    clock.rows = static_cast<std::uint32_t>(count_);
    clock_.write(&clock, sizeof clock);
    clock_.bind_uniform(kClockBlock);
    rows_.bind_sampler(kStackSampler);
    // The velocities are multiplied by zero, so any finite values serve.
    for (const StepSampler sampler : {kStartsSampler, kDriftsSampler})
      texels_of(bodies).bind_sampler(sampler);
    bind_array(bodies, kBodiesImage);
    bind_array(forces, kForcesImage);
    solver_->solve_active({.clock = &clock_, .most_active = rows.size(), .positions = &texels_of(bodies)},
                          progress);
  }

 private:
  std::size_t count_;
  std::unique_ptr<Solver> solver_;
  gl::Buffer clock_{sizeof(StepClock)};
  gl::TexelBuffer rows_;
};

}  // namespace

std::unique_ptr<SampledSum> make_sampled_sum(const ForceSetup& setup) {
  return std::make_unique<SampleAsActiveSet>(setup);
}

}  // namespace sombrero::gpu
