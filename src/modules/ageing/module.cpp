#include "physics/module.h"

#include "modules/ageing/ageing.h"
#include "modules/ageing/ageing_formulas.glsl.h"
#include "modules/sph/gas_neighbours.h"
#include "particles/columns.h"
#include "scene/gas_scale.h"

namespace sombrero::modules::ageing {
namespace {

class StellarAgeing final : public Module {
 public:
  using Module::Module;

  void after_interval(Store& state, const Interval& interval) override {
    // This stays valid below: edit_columns() replaces the columns only if another owner keeps the old ones.
    const Particles& old = *state.columns;
    const std::span<const double> births = old.optional_column("birth_time"),
                                  initial_masses = old.optional_column(kInitialMass.name);
    std::optional<gas::GasNeighbours> neighbours;
    for (std::size_t row = 0; row < births.size(); ++row) {
      if (!is_ageing(old, births, row)) continue;
      const auto lost_at = [&](double time) {
        return formulas::lost_fraction((time * context_.frame.time - births[row]) *
                                       megayears_in_unit(context_.scene.units));
      };
      const double before = lost_at(interval.start), now = lost_at(interval.end);
      double initial = initial_masses.empty() ? NAN : initial_masses[row];
      if (!(initial >= old.mass[row])) {
        initial = formulas::inferred_initial_mass(old.mass[row], before);
        make_optional_column(state.edit_columns(), kInitialMass.name)[row] = initial;
      }
      if (!formulas::is_instalment_due(before, now)) continue;
      if (!neighbours) neighbours.emplace(state, context_.frame);
      eject(state, row, initial, now, neighbours->around(state.view(kPositions)[row]));
    }
  }

  void add_warnings(const Store& state, double /*dt*/, std::vector<std::string>& all) const override {
    if (context_.scene.gas.model != GasModel::galactic &&
        state.columns->optional_column("birth_time").empty())
      all.emplace_back(
          "gas.ageing does nothing here, since no star has a birth_time, and only galactic gas forms stars");
  }

 private:
  void eject(Store& state, std::size_t star, double initial, double lost,
             std::span<const gas::GasNeighbours::Neighbour> neighbours) const {
    const double mass = state.columns->mass[star], ejected = formulas::ejected_mass(mass, initial, lost);
    if (neighbours.empty() || !(ejected > 0)) return;
    Particles& columns = state.edit_columns();
    std::vector<double>& metallicities = make_optional_column(columns, "metallicity");
    const double metallicity = formulas::ejected_metallicity(mass, initial, lost, metallicities[star],
                                                             value_of<double>(kYield, context_.scene));

    const std::span<Record> bodies = state.edit(kPositions), velocities = state.edit(kVelocities);
    const auto set_mass = [&](std::size_t row, double value) {
      columns.mass[row] = value;
      bodies[row].w = static_cast<float>(value / context_.frame.mass);
    };
    double total_weight = 0;
    for (const auto& neighbour : neighbours) total_weight += neighbour.weight;
    for (const auto& neighbour : neighbours) {
      gas::GasParticle& particle = state.edit(gas::kGas)[neighbour.index];
      const std::size_t row = particle.row;
      const formulas::Accretion after =
          accretion_of(formulas::ejecta_of(ejected * neighbour.weight / total_weight,
                                           Vec3(velocities[star]) - Vec3(velocities[row]), metallicity),
                       columns.mass[row], particle.energy, metallicities[row]);
      set_mass(row, after.mass);
      particle.mass = static_cast<float>(after.mass / state.entry(gas::kGas).mass_unit);
      particle.acceleration *= after.dilution;
      particle.heating *= static_cast<float>(after.dilution);
      velocities[row] += Record(after.kick, 0);
      metallicities[row] = after.metallicity;
      if (context_.scene.gas.model != GasModel::isothermal)
        particle.energy = static_cast<float>(after.energy);
    }
    set_mass(star, mass - ejected);
  }
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<StellarAgeing>(context);
}

}  // namespace sombrero::modules::ageing
