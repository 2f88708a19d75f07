// The stepper for test particles in hosts, on a GPU. It repeats shaders/stepping/rkn8.comp until every orbit
// has reached the end of the interval.

#include "compute/gl/gpu_arrays.h"
#include "compute/gl/pulse.h"
#include "compute/gl/timing.h"
#include "physics/hosts/host_forces.h"
#include "scene/test_particles.h"
#include "stepping/rkn8_layout.glsl.h"
#include "stepping/test_particle_work.h"

namespace sombrero::gpu {
namespace {

/// llvmpipe ends an invocation after 65,535 loop iterations, and a card's driver ends a dispatch that takes
/// seconds.
int orbit_steps_in_a_dispatch(const Hosts& hosts, std::size_t orbits) {
  constexpr double kIterations = 60'000, kIterationsOfAllOrbits = 3e10, kForcesAStep = 9;
  const double of_a_force = 20 + 30 * static_cast<double>(hosts.all().size());
  const double iterations = std::min(kIterations, kIterationsOfAllOrbits / static_cast<double>(orbits));
  return std::max(static_cast<int>(iterations / of_a_force / kForcesAStep), 1);
}

class GpuRkn8 final : public Stepper {
 public:
  using Stepper::Stepper;

  void advance(Store& state, const Interval& interval, Progress& progress) override {
    const TestParticleWork work_done(*this, state, interval.start);
    const std::size_t count = context.setup.count;
    if (!program_) make_program();
    program_->set("duration", interval.length).set("adapts", static_cast<int>(!context.steps_are_fixed));
    program_->set("step_tolerance", step_tolerance_of(context.scene, Device::gpu));
    const Array positions = context.arrays->take(), velocities = context.arrays->take(),
                clocks = context.arrays->take();
    OrbitCounts counts{.unfinished = 1};
    for (bool is_first = true; counts.unfinished != 0; is_first = false) {
      progress.report(progress.fraction());
      host_forces->bind_for_shaders(positions, interval.start);
      bind_array(velocities, kOrbitVelocitiesImage);
      bind_array(clocks, kOrbitClocksImage);
      texels_of(state.positions()).bind_sampler(kStartPositionsSampler);
      texels_of(state.velocities()).bind_sampler(kStartVelocitiesSampler);
      counts_.clear();
      counts_.bind(kOrbitCountsBuffer);
      program_->set("is_first", static_cast<int>(is_first))
          .set("serial", std::size_t{++serial_})
          .run_threads(count);
      gl::PassProfile::note_visits(count);
      copy_.start(counts_, sizeof(counts));
      counts = copy_.get<OrbitCounts>();
      gl::require_serial(counts.serial, serial_);
      monitor.count(counts.steps, 0);
    }
    state.set(kPositions, positions);
    state.set(kVelocities, velocities);
    work_done.add_to(state, interval.end);
  }

 private:
  void make_program() {
    double reach2 = 0;
    for (const Host& host : hosts->all()) reach2 = std::max(reach2, glm::dot(host.centre, host.centre));
    gl::Program& program = program_.emplace(std::initializer_list<std::string_view>{"stepping/rkn8.comp"});
    program.label("orbits").set("count", context.setup.count).set("host_count", hosts->all().size());
    program.set("reach2", reach2).set("most_steps", orbit_steps_in_a_dispatch(*hosts, context.setup.count));
  }

  std::optional<gl::Program> program_;
  gl::Buffer counts_{sizeof(OrbitCounts)};
  gl::ReadBack copy_{sizeof(OrbitCounts)};
  std::uint32_t serial_ = 0;
};

}  // namespace

std::unique_ptr<Stepper> make_rkn8(const StepperInput& input) { return std::make_unique<GpuRkn8>(input); }

}  // namespace sombrero::gpu
