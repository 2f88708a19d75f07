#include "physics/module.h"
#include "modules/cooling/cooling.h"
#include "modules/sph/gas_array.h"

namespace sombrero::modules::cooling {
namespace {

/// Cools each gas particle at the end of its own step.
class RadiativeCooling final : public Module {
 public:
  using Module::Module;

  void begin_steps(Store& state, ParticleSteps& /*steps*/) override {
    particles_ = state.edit(gas::kGas);
    curve_.emplace(context_.scene, context_.frame, state.entry(gas::kGas).mass_unit);
  }

  void kick(const ParticleSteps& /*steps*/, std::span<const Kick> kicks, bool is_closing) override {
    if (!is_closing) return;
    for (const auto [i, half_step] : kicks)
      particles_[i].energy = curve_->cooled(particles_[i].energy, particles_[i].density, 2 * half_step);
  }

 private:
  std::span<gas::GasParticle> particles_;
  std::optional<gas::Cooling> curve_;
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<RadiativeCooling>(context);
}

}  // namespace sombrero::modules::cooling
