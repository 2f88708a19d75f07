// Stellar ageing. At the age t, a star particle has lost the fraction
//   f = 0.05 ln(1 + t / 1.4 Myr)
// of its initial mass (Behroozi et al. 2013, for a Chabrier mass function). The ejecta join the star's gas
// neighbours in an inelastic collision, which conserves mass and momentum, and turns the lost kinetic energy
// into heat. They carry the star's own metals, and the new metals of its supernovae.

#include "physics/module.h"

#include "modules/ageing/ageing.h"
#include "modules/sph/gas_neighbours.h"
#include "particles/columns.h"
#include "scene/gas_scale.h"

namespace sombrero::modules::ageing {
namespace {

double lost_fraction(double megayears) { return 0.05 * std::log1p(std::max(megayears, 0.0) / 1.4); }

/// The fraction of its new metals that a star has released, once it has lost this fraction of its mass.
/// Core-collapse supernovae occur from 5 to 40 Myr.
double released_metals(double lost) {
  return std::clamp((lost - lost_fraction(5)) / (lost_fraction(40) - lost_fraction(5)), 0.0, 1.0);
}

class StellarAgeing final : public Module {
 public:
  using Module::Module;

  void after_interval(Store& state, const Interval& interval) override {
    // A star searches for gas only each time that f passes a multiple of this. If it finds none, it keeps the
    // mass until the next time.
    constexpr double kInstalment = 0.01;
    // This stays valid below: edit_columns() replaces the columns only if another owner keeps the old ones.
    const Particles& old = *state.columns;
    const std::span<const double> births = old.optional_column("birth_time"),
                                  initial_masses = old.optional_column(kInitialMass.name);
    std::optional<gas::GasNeighbours> neighbours;
    for (std::size_t row = 0; row < births.size(); ++row) {
      if (!is_ageing(old, births, row)) continue;
      const auto lost_at = [&](double time) {
        return lost_fraction((time * context_.frame.time - births[row]) *
                             megayears_in_unit(context_.scene.units));
      };
      const double before = lost_at(interval.start), now = lost_at(interval.end);
      double initial = initial_masses.empty() ? NAN : initial_masses[row];
      if (!(initial >= old.mass[row])) {
        initial = old.mass[row] / (1 - std::min(before, kMaxLostFraction));
        make_optional_column(state.edit_columns(), kInitialMass.name)[row] = initial;
      }
      if (std::floor(now / kInstalment) == std::floor(before / kInstalment)) continue;
      if (!neighbours) neighbours.emplace(state, context_.frame);
      eject(state, row, initial, std::min(now, kMaxLostFraction),
            neighbours->around(state.view(kPositions)[row]));
    }
  }

  void add_warnings(const Store& state, double /*dt*/, std::vector<std::string>& all) const override {
    if (context_.scene.gas.model != GasModel::galactic &&
        state.columns->optional_column("birth_time").empty())
      all.emplace_back(
          "gas.ageing does nothing here, since no star has a birth_time, and only galactic gas forms stars");
  }

 private:
  static constexpr double kMaxLostFraction =
      0.5;  // at 31 Gyr, far beyond the ages that the formula was fitted to

  void eject(Store& state, std::size_t star, double initial, double lost,
             std::span<const gas::GasNeighbours::Neighbour> neighbours) const {
    const double mass = state.columns->mass[star], ejected = mass - initial * (1 - lost);
    if (neighbours.empty() || !(ejected > 0)) return;
    Particles& columns = state.edit_columns();
    std::vector<double>& metallicities = make_optional_column(columns, "metallicity");
    const double new_metals = value_of<double>(kYield, context_.scene) * initial *
                              (released_metals(lost) - released_metals(1 - mass / initial));
    const double metallicity = std::min(metallicities[star] + new_metals / ejected, 1.0);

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
      const double gained = ejected * neighbour.weight / total_weight;
      set_mass(row, columns.mass[row] + gained);
      particle.mass = static_cast<float>(columns.mass[row] / state.entry(gas::kGas).mass_unit);
      const double share = gained / columns.mass[row];
      // The stored force of the neighbours stays the same, so that the next kick still conserves momentum.
      particle.acceleration *= 1 - share;
      particle.heating *= static_cast<float>(1 - share);
      const Vec3 relative = Vec3(velocities[star]) - Vec3(velocities[row]);
      velocities[row] += Record(share * relative, 0);
      metallicities[row] = std::lerp(metallicities[row], metallicity, share);
      if (context_.scene.gas.model != GasModel::isothermal)
        particle.energy =
            static_cast<float>((1 - share) * (particle.energy + share * glm::dot(relative, relative) / 2));
    }
    set_mass(star, mass - ejected);
  }
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<StellarAgeing>(context);
}

}  // namespace sombrero::modules::ageing
