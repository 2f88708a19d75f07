#include "modules/gpu/gas_module.h"

#include "modules/ageing/ageing.h"
#include "modules/gpu/stellar_passes.h"
#include "modules/sph/gas_model.h"

namespace sombrero::gas::device {
namespace {

class GasOnGpu final : public gpu::ForceModule {
 public:
  GasOnGpu(const RunContext& context, Modules on_cpu) : ForceModule(context), on_cpu_(std::move(on_cpu)) {}

  void start(Store& state) override {
    for (const auto& module : on_cpu_) module->start(state);
  }

  void to_device(Store& state) const override {
    const Scene& scene = context_.scene;
    upload_gas(state,
               scene.gas.model == GasModel::galactic || value_of<bool>(modules::ageing::kAgeing, scene));
  }
  void to_host(Store& state) const override { download_gas(state, context_); }

  void begin_device_steps(Store& state, const gpu::ParticleSteps& steps) override {
    sph(state).begin(state, steps);
  }
  void compute_device_forces(const gpu::ParticleSteps& steps, Progress& /*progress*/) override {
    sph_->evaluate(steps);
  }
  void end_device_steps(Store& state, const gpu::ParticleSteps& steps) override {
    sph_->end(state, *steps.interval);
  }

  void after_interval(Store& state, const Interval& interval) override {
    if (state.has(kStarRecords)) stellar(state).act(state, interval, *sph_);
  }

  [[nodiscard]] double expansion_energy(const Store& state) const override {
    // It is a sum of terms that are linear in each particle, so one particle can stand for all.
    const glm::vec2 sums = sph(state).sum_energies(state);
    Store whole;
    whole.set(kGas,
              host_array(std::vector{GasParticle{.mass = 1, .energy = sums.x, .viscous_virial = sums.y}}),
              state.entry(kGas).mass_unit);
    return on_cpu_[0]->expansion_energy(whole);
  }

  [[nodiscard]] double thermal_energy(const Store& state) const override {
    return sph(state).sum_energies(state).x * state.entry(kGas).mass_unit * square(context_.frame.speed);
  }

  [[nodiscard]] Array portray(const Store& state) const override {
    return context_.scene.gas.model == GasModel::galactic ? stellar(state).portray(state) : nullptr;
  }

  void add_warnings(const Store& state, double dt, std::vector<std::string>& all) const override {
    // With individual steps, the warnings ask only whether there is any gas, so it is not read back.
    Store on_host = state;
    if (context_.steps_are_fixed) {
      to_host(on_host);
    } else {
      on_host.set(kGas, host_array(std::vector<GasParticle>(has_gas(*state.columns) ? 1 : 0)));
    }
    for (const auto& module : on_cpu_) module->add_warnings(on_host, dt, all);
  }

 private:
  // The passes are made on first use, since their sizes are those of the arrays on the device.
  SphPasses& sph(const Store& state) const { return sph_ ? *sph_ : sph_.emplace(context_, state); }
  StellarPasses& stellar(const Store& state) const {
    return stellar_ ? *stellar_ : stellar_.emplace(context_, state);
  }

  Modules on_cpu_;
  mutable std::optional<SphPasses> sph_;
  mutable std::optional<StellarPasses> stellar_;
};

}  // namespace

std::unique_ptr<Module> make_module(const RunContext& context, Modules on_cpu) {
  return std::make_unique<GasOnGpu>(context, std::move(on_cpu));
}

}  // namespace sombrero::gas::device
