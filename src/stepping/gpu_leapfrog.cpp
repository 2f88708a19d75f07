// The leapfrog with a step for each particle, on a GPU. The host only submits the passes of
// shaders/stepping/leapfrog.comp: the levels, the active list and the time all stay on the device.

#include "compute/gl/gpu_arrays.h"
#include "compute/gl/timing.h"
#include "physics/gpu_module.h"
#include "stepping/float_pairs.h"
#include "stepping/gpu_schedule.h"
#include "stepping/leapfrog.h"
#include "stepping/step_criteria.h"

namespace sombrero::gpu {
namespace {

ForceModule* module_with_forces_in(const Modules& modules) {
  for (const auto& module : modules) {
    if (auto* const found = dynamic_cast<ForceModule*>(module.get())) return found;
  }
  return nullptr;
}

/// The programs and buffers, which a simulation that never steps does not need.
struct LeapfrogPasses {
  LeapfrogPasses(const RunContext& context, const Hosts* hosts, bool has_module)
      : schedule(context, has_module),
        stack(GL_R32UI, schedule.stack_capacity()),
        tickets(GL_R32UI, schedule.stack_capacity()),
        kicks(GL_RG32UI, schedule.stack_capacity()),
        stack_places(GL_R32UI, has_module ? context.setup.count + context.halos.size() : 1),
        module_forces(GL_RGBA32F, has_module ? context.setup.count + context.halos.size() : 1) {
    const ForceSetup& setup = context.setup;
    std::vector<float> lengths(setup.softenings ? setup.count : 1);
    for (std::size_t row = 0; row < lengths.size(); ++row)
      lengths[row] = static_cast<float>(softening_of(setup, row));
    softenings = gl::TexelBuffer(GL_R32UI, lengths.size(), lengths.data());
    std::vector<Record> centres;
    for (const std::size_t k : hosts != nullptr ? hosts->cusps() : std::span<const std::size_t>()) {
      const Host& host = hosts->all()[k];
      centres.emplace_back(host.centre, hosts->least_core());
      centres.emplace_back(host.velocity, host.body ? static_cast<double>(*host.body) : -1);
      if (host.body || host.velocity != Vec3(0)) cusps_move = true;
    }
    cusp_count = static_cast<int>(centres.size() / 2);
    centres.emplace_back(0);  // a buffer cannot be empty
    cusps = gl::TexelBuffer(GL_RGBA32F, centres.size(), centres.data());
    if (cusps_move) present_cusps = gl::TexelBuffer(GL_RGBA32F, centres.size());

    for (const char* name : {"BEGIN", "OPEN", "WAKE", "PUSH", "DRIFT", "CLOSE", "CUSPS"}) {
      if (stages.size() == kCusps && !cusps_move) break;
      gl::Program stage({"stepping/leapfrog.comp"}, {{"STAGE", name}, {"MODULE", has_module ? 1 : 0}});
      stage.label("kick and drift").set("count", setup.count).set("cusp_count", cusp_count);
      stage.set("periodic", static_cast<int>(setup.periodic)).set("softening", setup.law.softening);
      stage.set("has_row_softenings", setup.softenings ? 1 : 0);
      stages.push_back(std::move(stage));
    }
  }

  enum Stage { kBegin, kOpen, kWake, kPush, kDrift, kClose, kCusps };

  DeviceSchedule schedule;
  gl::TexelBuffer stack, tickets, kicks, stack_places, module_forces, softenings, cusps, present_cusps;
  int cusp_count = 0;
  bool cusps_move = false;
  std::vector<gl::Program> stages;
};

class GpuLeapfrog final : public Leapfrog {
 public:
  using Leapfrog::Leapfrog;

 private:
  using enum LeapfrogPasses::Stage;

  const Substeps& begin(Store& state, const Interval& interval, const Array& gravity) override {
    if (!passes_) passes_ = std::make_unique<LeapfrogPasses>(context, hosts, module_ != nullptr);
    DeviceSchedule& schedule = passes_->schedule;
    const bool has_remainders = state.has(kPositionRemainders);
    set_criteria(interval, has_remainders);
    for (Array* array : {&starts_, &drifts_, &gravity_, &remainders_}) {
      *array = nullptr;  // first, so that its memory is reused
      *array = context.arrays->take();
    }
    steps_ = {{&schedule.clock(), true, schedule.stack_capacity(), &texels_of(state.positions())},
              &interval,
              &passes_->module_forces,
              &schedule.wakes()};

    bind();
    schedule.restart(interval, forces.solver().short_step_capacity());
    texels_of(state.positions()).bind_sampler(kGivenPositionsSampler);
    texels_of(state.velocities()).bind_sampler(kGivenVelocitiesSampler);
    texels_of(has_remainders ? state.entry(kPositionRemainders).array : gravity)
        .bind_sampler(kGivenRemaindersSampler);
    bind_array(gravity, kForcesImage);
    steps_.run_on_everyone(stage(kBegin).set("has_remainders", static_cast<int>(has_remainders)));
    gl::PassProfile::note_visits(context.setup.count);
    if (module_ != nullptr) module_->begin_device_steps(state, steps_);
    return schedule;
  }

  ForceRequest kick_and_drift(Store& state, Array gravity, Progress& progress) override {
    gravity = nullptr;  // so that the next evaluation reuses its memory
    bind();
    passes_->tickets.bind(kTicketsInLevelImage);
    passes_->stack_places.bind(kStackPlacesImage);
    steps_.run_on_active(stage(kOpen));
    if (module_ != nullptr) {
      passes_->schedule.wakes().bind_indirect();
      stage(kWake).run_indirect(offsetof(WakeHeader, woken));
    }
    passes_->schedule.advance(steps_);
    steps_.run_on_opened(stage(kPush));

    if (steps_.is_whole) {
      state.set(kPositions, nullptr);
      state.set(kPositions, context.arrays->take());
      steps_.positions = &texels_of(state.positions());
      bind_array(state.positions(), kBodiesImage);
      steps_.run_on_everyone(stage(kDrift));
      gl::PassProfile::note_visits(context.setup.count);
    }
    if (module_ != nullptr) module_->compute_device_forces(steps_, progress);
    return {.sources = state.positions(), .on_device = context.steps_are_fixed ? nullptr : &steps_};
  }

  void kick(Store& /*state*/, const Array& gravity) override {
    bind();
    bind_array(gravity, kForcesImage);
    if (passes_->cusps_move) {
      passes_->present_cusps.bind(kBodiesImage);
      stage(kCusps).set("start_time", steps_.interval->start).run_threads(passes_->cusp_count);
      passes_->present_cusps.bind_sampler(kCuspsSampler);
    }
    steps_.run_on_active(stage(kClose));
    const auto [steps, deepest_level] = passes_->schedule.end_substep(steps_);
    monitor.count(steps, deepest_level);
  }

  void finish(Store& state, Array gravity) override {
    state.set(kVelocities, std::move(drifts_));
    if (state.has(kPositionRemainders)) state.set(kPositionRemainders, std::move(remainders_));
    if (module_ != nullptr) module_->end_device_steps(state, steps_);
    starts_ = gravity_ = remainders_ = nullptr;
    // With blur-classic's memory, each interval starts from forces that include the last image.
    if (context.setup.classic_memory == 0 || module_ == nullptr)
      keep_accelerations(state.positions(), std::move(gravity));
  }

  gl::Program& stage(LeapfrogPasses::Stage which) { return passes_->stages[which]; }

  /// A particle's next step along its orbit is kept beside its remainder.
  void set_criteria(const Interval& interval, bool has_remainders) {
    const OrbitCriterion orbits(context.scene, context.setup, hosts != nullptr && !hosts->empty());
    for (const LeapfrogPasses::Stage which : {kOpen, kWake, kClose}) {
      stage(which).set("accuracy", step_accuracy_of(context.scene, context.setup.count));
      stage(which).set("orbit_angle", has_remainders && !context.setup.periodic ? orbits.angle() : 0.0);
      stage(which).set("deepest", context.steps_are_fixed ? 0 : kDeepestLevel).set("drag", context.drag());
      set_weights(stage(which), interval);
    }
  }

  void bind() const {
    passes_->schedule.bind();
    const auto bind_both = [](const gl::TexelBuffer& texels, GLuint image, GLuint sampler) {
      texels.bind(image);
      texels.bind_sampler(sampler);
    };
    bind_both(texels_of(starts_), kStartsImage, kStartsSampler);
    bind_both(texels_of(drifts_), kDriftsImage, kDriftsSampler);
    bind_both(texels_of(gravity_), kGravityImage, kGravitySampler);
    bind_both(passes_->stack, kStackImage, kStackSampler);
    bind_both(passes_->kicks, kKicksImage, kKicksSampler);
    bind_array(remainders_, kRemaindersImage);
    passes_->module_forces.bind_sampler(kModuleForcesSampler);
    passes_->softenings.bind_sampler(kRowSofteningsSampler);
    passes_->cusps.bind_sampler(kCuspsSampler);
  }

  ForceModule* module_ = module_with_forces_in(modules);
  std::unique_ptr<LeapfrogPasses> passes_;
  ParticleSteps steps_;
  Array starts_, drifts_, gravity_, remainders_;  // during an interval
};

}  // namespace

std::unique_ptr<Stepper> make_leapfrog(const StepperInput& input) {
  return std::make_unique<GpuLeapfrog>(input);
}

}  // namespace sombrero::gpu
