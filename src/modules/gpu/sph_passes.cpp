#include "modules/gpu/sph_passes.h"

#include <numeric>

#include "compute/gl/gpu_arrays.h"
#include "compute/gl/pulse.h"
#include "modules/cooling/cooling.h"
#include "modules/sph/sph.h"

namespace sombrero::gas::device {
namespace {

std::vector<std::size_t> level_sizes_for(std::size_t capacity) {
  std::vector<std::size_t> sizes = {capacity / kBoxWidth};
  while (sizes.back() > kBoxWidth) sizes.push_back(divide_up<std::size_t>(sizes.back(), kBoxWidth));
  return sizes;
}

/// A million particles on a card, and far fewer on a software renderer.
std::size_t slice_leaves_for(std::size_t leaves) {
  const std::size_t usual = gl::require_device().is_software ? 128 : gl::kGroupsPerRow;
  return std::max(usual, divide_up<std::size_t>(leaves, kQueueCount - kFirstSlice));
}

using MemberFactors = std::array<float, sizeof(GasParticle) / sizeof(float)>;

/// What expansion does to each word of a particle before an interval or, with the change of units, after it.
/// They are found by doing the same to a particle of ones.
MemberFactors expansion_factors(const Scene& scene, const Interval& interval, bool is_after) {
  MemberFactors ones;
  ones.fill(1);
  Store sample;
  sample.set(kGas, host_array(std::vector{std::bit_cast<GasParticle>(ones)}));
  expand(sample.edit(kGas), scene, interval);
  if (is_after) sample.scale_durations(interval.expansion.growth);
  return std::bit_cast<MemberFactors>(sample.view(kGas)[0]);
}

void set_parameters(gl::Program& program, const SphParameters& p) {
  program.set("dimensions", p.dimensions).set("is_isothermal", p.is_isothermal).set("conducts", p.conducts);
  program.set("gamma", p.gamma).set("courant", p.courant).set("jeans_factor", p.jeans_factor);
  program.set("min_support", p.min_support).set("max_support", p.max_support);
}

void set_cooling(gl::Program& program, const formulas::CoolingCurve& curve) {
  const auto set = [&](const char* name, const auto& values) {
    program.set(name, std::vector<float>(values.begin(), values.end()));
  };
  set("cooling_energies", curve.energies);
  set("cooling_rates", curve.rates);
  set("cooling_slopes", curve.slopes);
  program.set("least_energy", curve.least_energy);
}

}  // namespace

SphPasses::SphPasses(const RunContext& context, const Store& state)
    : context_(context),
      capacity_(capacity_of(state)),
      level_sizes_(level_sizes_for(capacity_)),
      slice_leaves_(slice_leaves_for(level_sizes_[0])),
      gas_pool_(pool_like(state, kGas)),
      paths_(GL_RGBA32F, kPathPlanes * capacity_),
      results_(GL_RGBA32F, kResultPlanes * capacity_),
      words_(GL_R32UI, (state.has(kStarRecords) ? kWordPlanes : kWidePlane + 1) * capacity_),
      totals_(sizeof(GasTotals)),
      parts_(capacity_),
      sort_(capacity_, context.setup.dimensions, context.frame.periodic),
      points_(program("gas_order", "gas: order", {{"STAGE", "POINTS"}})),
      clear_(program("gas_order", "gas: order", {{"STAGE", "CLEAR"}})),
      gather_(program("gas_order", "gas: order", {{"STAGE", "GATHER"}})),
      rescale_(program("gas_order", "gas: order", {{"STAGE", "RESCALE"}})),
      refit_leaves_(program("gas_refit", "gas: tree", {{"STAGE", "LEAVES"}})),
      refit_parents_(program("gas_refit", "gas: tree", {{"STAGE", "PARENTS"}})),
      reset_(program("gas_activate", "gas: tree", {{"STAGE", "RESET"}})),
      activate_(program("gas_activate", "gas: tree", {{"STAGE", "FIND"}})),
      density_(program("gas_density", "gas: density", {{"WIDE", 0}})),
      wide_density_(program("gas_density", "gas: density", {{"WIDE", 1}})),
      forces_(program("gas_forces", "gas: forces", {{"WIDE", 0}})),
      wide_forces_(program("gas_forces", "gas: forces", {{"WIDE", 1}})),
      kick_(program("gas_kick", "gas: kick",
                    {{"COOLS", static_cast<int>(context.scene.gas.model == GasModel::galactic)}})),
      sum_impulses_(program("gas_totals", "gas: totals", {{"STAGE", "IMPULSES"}})),
      sum_energies_(program("gas_totals", "gas: totals", {{"STAGE", "ENERGIES"}})),
      total_(program("gas_totals", "gas: totals", {{"STAGE", "TOTAL"}})),
      balance_(program("gas_totals", "gas: totals", {{"STAGE", "BALANCE"}})) {
  // The shaders count one box for each level above the top.
  const std::size_t boxes =
      std::accumulate(level_sizes_.begin(), level_sizes_.end(), std::size_t{kMaxBoxLevels});
  boxes_ = gl::Buffer(boxes * sizeof(GasBox));
  work_ = gl::Buffer(sizeof(GasWork) + (boxes + level_sizes_[0]) * sizeof(std::uint32_t));
  activate_.set("slice_leaves", slice_leaves_);

  const double mass_unit = state.entry(kGas).mass_unit;
  for (gl::Program* const one : {&refit_leaves_, &density_, &wide_density_, &forces_, &wide_forces_})
    set_parameters(*one, parameters_of(context.scene, context.frame, mass_unit));
  if (context.scene.gas.model == GasModel::galactic)
    set_cooling(kick_, Cooling(context.scene, context.frame, mass_unit).curve());
  for (gl::Program* const one : {&sum_impulses_, &sum_energies_, &total_})
    one->set("part_count", parts_.groups);
}

gl::Program SphPasses::program(std::string_view file, std::string label, gl::Macros macros) const {
  gl::Program made = gpu::make_program(fmt::format("modules/{}.comp", file), context_.setup, std::move(label),
                                       std::move(macros));
  made.set("capacity", capacity_);
  return made;
}

void SphPasses::bind_work() const {
  paths_.bind(kPathsImage);
  results_.bind(kResultsImage);
  words_.bind(kWordsImage);
  boxes_.bind(kBoxesBuffer);
  work_.bind(kGasWorkBuffer);
}

void SphPasses::bind(const Store& state) const {
  words_of(state, kGas).bind(kGasImage);
  bind_work();
}

void SphPasses::begin(Store& state, const gpu::ParticleSteps& steps) {
  // The paths are not in use yet, so their memory holds the points to sort.
  words_of(state, kGas).bind(kGasImage);
  gpu::bind_array(state.positions(), kRowBodiesImage);
  paths_.bind(kOutputImage);
  points_.run_threads(capacity_);
  sort_.sort(paths_, capacity_).bind(kOrderImage);

  const Array unsorted = state.entry(kGas).array;
  words_of(state, kGas).bind(kUnsortedImage);
  state.set(kGas, gas_pool_.take());
  gas_ = &words_of(state, kGas);
  bind(state);
  steps.module_forces->bind(kOutputImage);
  clear_.run_threads(steps.module_forces->buffer().size() / sizeof(Record));
  gather_.set("factors", expansion_factors(context_.scene, *steps.interval, false)).run_threads(capacity_);
  work_.clear();
  has_tree_ = false;
}

void SphPasses::run_queue(const gl::Program& program, int queue) const {
  program.run_indirect(offsetof(GasWork, queues) + queue * sizeof(GasQueue));
}

void SphPasses::run_slices(gl::Program& program) const {
  for (int slice = 0; slice * slice_leaves_ < level_sizes_[0]; ++slice)
    run_queue(program.set("slice_start", slice * slice_leaves_), kFirstSlice + slice);
}

void SphPasses::refit() {
  for (int level = 0; level < std::ssize(level_sizes_); ++level) {
    gl::Program& program = level == 0 ? refit_leaves_ : refit_parents_;
    program.set("level", level).set("fits_all", static_cast<int>(!has_tree_));
    has_tree_ ? run_queue(program, kChangedBoxes + level) : program.run_groups(level_sizes_[level]);
  }
  has_tree_ = true;
}

// The leaves that the last substep queued are refitted only now, when the leapfrog has kicked their
// particles.
void SphPasses::evaluate(const gpu::ParticleSteps& steps) {
  gas_->bind(kGasImage);
  bind_work();
  steps.module_forces->bind(kOutputImage);
  steps.wakes->bind(gpu::kWakeBuffer);
  work_.bind_indirect();
  refit();
  reset_.run_groups(1);
  activate_.run_threads(divide_up<std::size_t>(level_sizes_[0], kBoxWidth));
  run_slices(density_);
  run_queue(wide_density_, kWideDensities);
  run_slices(forces_);
  run_queue(wide_forces_, kWideForces);
  run_queue(kick_, kChangedBoxes);
}

void SphPasses::sum(const gl::Program& parts) {
  parts_.buffer.bind(gpu::kPartsBuffer);
  totals_.bind(kTotalsBuffer);
  parts.run_groups(parts_.groups);
  total_.set("serial", std::size_t{++serial_}).run_groups(1);
}

void SphPasses::end(Store& state, const Interval& interval) {
  gas_ = nullptr;
  bind(state);
  if (!context_.steps_are_fixed) {
    sum(sum_impulses_);
    gpu::bind_array(state.velocities(), kRowVelocitiesImage);
    balance_.run_threads(capacity_);
  }
  if (interval.expansion.growth != 1)
    rescale_.set("factors", expansion_factors(context_.scene, interval, true)).run_threads(capacity_);
}

glm::dvec2 SphPasses::sum_energies(const Store& state) {
  bind(state);
  sum(sum_energies_);
  totals_copy_.start(totals_, sizeof(GasTotals));
  const auto totals = totals_copy_.get<GasTotals>();
  gl::require_serial(totals.serial, serial_);
  return {totals.sums.x, totals.sums.y};
}

}  // namespace sombrero::gas::device
