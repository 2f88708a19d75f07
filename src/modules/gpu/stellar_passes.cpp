#include "modules/gpu/stellar_passes.h"

#include "compute/gl/gpu_arrays.h"
#include "modules/ageing/ageing.h"
#include "modules/sph/star_neighbours.glsl.h"
#include "modules/star_formation/star_formation.h"

namespace sombrero::gas::device {
namespace {

void set_law(gl::Program& program, const FormationLaw& law) {
  program.set("law_terms", glm::vec3(law.least_density, law.most_energy, law.coefficient));
}

}  // namespace

StellarPasses::StellarPasses(const RunContext& context, const Store& state)
    : context_(context),
      capacity_(capacity_of(state)),
      rows_(state.size()),
      mass_unit_(state.entry(kGas).mass_unit),
      star_pool_(pool_like(state, kStarRecords)) {
  const Scene& scene = context.scene;
  if (scene.gas.model == GasModel::galactic) formation_ = program("star_formation", "", "star formation");
  if (formation_ && scene.gas.feedback > 0) {
    Feedback& made = supernovae_.emplace(feedback("supernovae", "EXPLODE", "PUSH"));
    made.give.set("feedback", scene.gas.feedback).set("speed_unit", context.frame.speed);
    made.take.set("courant", scene.gas.courant);
  }
  if (!value_of<bool>(modules::ageing::kAgeing, scene)) return;
  Feedback& made = ageing_.emplace(feedback("ageing", "EJECT", "ACCRETE"));
  for (gl::Program* const one : {&made.give, &made.take})
    one->set("mass_unit", mass_unit_ / context.frame.mass);
  made.give.set("metal_yield", value_of<double>(modules::ageing::kYield, scene));
  made.take.set("heats", static_cast<int>(scene.gas.model != GasModel::isothermal));
}

gl::Program StellarPasses::program(std::string_view file, const char* stage, std::string label) const {
  gl::Program made =
      gpu::make_stage(fmt::format("modules/{}.comp", file), context_.setup, stage, std::move(label));
  made.set("capacity", capacity_)
      .set("rows", rows_)
      .set("megayears", megayears_in_unit(context_.scene.units));
  return made;
}

StellarPasses::Feedback StellarPasses::feedback(std::string_view file, const char* give,
                                                const char* take) const {
  Feedback made{program(file, give, std::string(file)), program(file, take, std::string(file))};
  made.give.set("max_distance", formulas::kStarReach / context_.frame.length);
  return made;
}

// An array that is given to combine() as its own slope is shared, so the result is a copy.
void StellarPasses::make_writable(Store& state, const ArrayLayout& layout) const {
  if (const Array& array = state.entry(layout).array; array.use_count() > 1)
    state.set(layout, context_.arrays->combine(array, 1, 0, array, false));
}

void StellarPasses::run(Feedback& feedback, const Store& state, const Interval& interval,
                        const SphPasses& sph) const {
  const double unit = context_.frame.time;
  sph.words().buffer().clear();
  gpu::bind_array(state.positions(), kRowBodiesImage);
  gpu::bind_array(state.velocities(), kRowVelocitiesImage);
  feedback.give.set("start_time", split_time(interval.start * unit))
      .set("end_time", split_time(interval.end * unit));
  feedback.give.set("interval_length", interval.length).run_groups(divide_up<std::size_t>(rows_, kBoxWidth));
  feedback.take.run_groups(capacity_ / kBoxWidth);
}

void StellarPasses::act(Store& state, const Interval& interval, const SphPasses& sph) {
  if (supernovae_ || ageing_) make_writable(state, kVelocities);
  // The host cannot tell whether a mass will change, so it always drops the forces that the stepper has kept.
  if (ageing_) make_writable(state, kPositions);
  if (state.entry(kStarRecords).array.use_count() > 1) {
    const Array shared = state.entry(kStarRecords).array;
    const gl::Buffer& old = words_of(state, kStarRecords).buffer();
    state.set(kStarRecords, star_pool_.take());
    words_of(state, kStarRecords).buffer().copy_from(old, old.size());
  }
  sph.bind(state);
  words_of(state, kStarRecords).bind(kStarsImage);
  if (supernovae_) run(*supernovae_, state, interval, sph);
  if (formation_) {
    const Births births(context_, mass_unit_, interval);
    set_law(*formation_, births.law);
    formation_->set("seed_low", std::size_t{births.seed.x}).set("seed_high", std::size_t{births.seed.y});
    formation_->set("end_time", split_time(births.time)).run_threads(capacity_);
  }
  if (ageing_) run(*ageing_, state, interval, sph);
}

Array StellarPasses::portray(const Store& state) {
  const Scene& scene = context_.scene;
  if (portrait_stages_.empty()) {
    gl::Program stars = program("gas_portrait", "STARS", "portrait"),
                gas = program("gas_portrait", "GAS", "portrait");
    stars.set("mass_unit", mass_unit_);
    gas.set("mass_unit", mass_unit_)
        .set("pressure_factor", (scene.gas.gamma - 1) * square(context_.frame.speed));
    set_law(gas, formation_law_in(scene, context_.frame, mass_unit_, 1 / megayears_in_unit(scene.units)));
    portrait_stages_.push_back(std::move(stars));
    portrait_stages_.push_back(std::move(gas));
  }
  Array portrait = context_.arrays->take();
  gpu::bind_array(portrait, kOutputImage);
  words_of(state, kGas).bind(kGasImage);
  words_of(state, kStarRecords).bind(kStarsImage);
  portrait_stages_[0].set("time", split_time(state.time)).run_threads(rows_);
  portrait_stages_[1].run_threads(capacity_);
  return portrait;
}

}  // namespace sombrero::gas::device
