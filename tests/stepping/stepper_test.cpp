#include "stepping/stepper.h"

#include "compute/cpu/cpu_arrays.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// a = t along x, so that from rest v = t^2 / 2 and x = t^3 / 6. It notes the times that it is asked for.
class GrowingPush final : public ForceTerm {
 public:
  explicit GrowingPush(std::vector<double>& times) : times_(times) {}

  void add_to(Array& forces, const ForceRequest& request, Progress& progress) override {
    progress.report(0);
    times_.push_back(request.time);
    cpu::records_of(forces)[0].x += static_cast<float>(request.time);
  }

 private:
  std::vector<double>& times_;
};

class StepperOnOneParticle : public testing::Test {
 protected:
  StepperOnOneParticle() {
    forces.add(std::make_unique<GrowingPush>(times));
    context.arrays = &forces.arrays();
    rest.set(kPositions, forces.arrays().upload({Record(0, 0, 0, 1)}));
    rest.set(kVelocities, forces.arrays().upload({Record(0)}));
  }

  Store step(Store state, Progress& progress = Progress::unwatched()) {
    if (!stepper) stepper = stepper_for(context.scene, Device::cpu).make({context, forces, monitor, modules});
    stepper->advance(state, context.clock.interval(state.time, 1), progress);
    ++state.time;
    return state;
  }

  RunContext context{.setup = {.count = 1}};
  std::vector<double> times;
  ForceSum forces{Method::direct, Device::cpu, context.setup};
  StepMonitor monitor;
  Modules modules;
  std::unique_ptr<Stepper> stepper;
  Store rest;
};

TEST_F(StepperOnOneParticle, AsksEachStageForItsOwnTime) {
  context.scene.integrator = Integrator::rk4;
  const Store next = step(rest);
  EXPECT_THAT(times, testing::ElementsAre(0, 0.5, 0.5, 1));
  EXPECT_NEAR(next.view(kPositions)[0].x, 1.0 / 6, 1e-7);
  EXPECT_NEAR(next.view(kVelocities)[0].x, 1.0 / 2, 1e-7);
}

TEST_F(StepperOnOneParticle, LeapfrogAsksOnceAStep) {
  const Store next = step(step(rest));
  EXPECT_THAT(times, testing::ElementsAre(0, 1, 2));
  EXPECT_EQ(next.view(kVelocities)[0].x, 2);
}

TEST_F(StepperOnOneParticle, AFailedStepLeavesTheStateUnchanged) {
  const Store first = step(rest);
  Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(step(first, cancelled), Cancelled);
  EXPECT_EQ(first.view(kPositions)[0].x, 0);
  EXPECT_EQ(step(first).view(kVelocities)[0].x, 2);
}

}  // namespace
}  // namespace sombrero::test
