#include "physics/module.h"

#include "modules/sph/gas_array.h"
#include "modules/star_formation/star_formation.h"
#include "particles/columns.h"

namespace sombrero::modules::star_formation {
namespace {

class StarFormation final : public Module {
 public:
  using Module::Module;

  void after_interval(Store& state, const Interval& interval) override {
    const gas::Births births(context_, state.entry(gas::kGas).mass_unit, interval);
    const auto becomes_a_star = [&](const gas::GasParticle& particle) {
      const double expected = formation_rate(births.law, particle.density, particle.energy);
      if (expected == 0 ||
          !formulas::becomes_a_star(expected, births.seed, gas::words_of(state.columns->id[particle.row])))
        return false;
      Particles& columns = state.edit_columns();
      columns.component[particle.row] = Component::star;
      make_optional_column(columns, "birth_time")[particle.row] = births.time;
      return true;
    };
    const std::span<gas::GasParticle> particles = state.edit(gas::kGas);
    const auto remaining = std::remove_if(particles.begin(), particles.end(), becomes_a_star);
    state.shrink(gas::kGas, remaining - particles.begin());
  }
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<StarFormation>(context);
}

}  // namespace sombrero::modules::star_formation
