#include "physics/module.h"
#include "modules/sph/gas_neighbours.h"
#include "modules/supernovae/supernova_formulas.glsl.h"
#include "scene/gas_scale.h"

namespace sombrero::modules::supernovae {
namespace {

class Supernovae final : public Module {
 public:
  using Module::Module;

  void after_interval(Store& state, const Interval& interval) override {
    const double megayears = megayears_in_unit(context_.scene.units), unit = context_.frame.time;
    const std::span<const double> births = state.columns->optional_column("birth_time");
    std::optional<gas::GasNeighbours> neighbours;
    for (std::size_t row = 0; row < births.size(); ++row) {
      const auto age_at = [&](double time) { return megayears * (time * unit - births[row]); };
      if (!formulas::explodes_between(age_at(interval.start), age_at(interval.end)) ||
          state.columns->component[row] == Component::gas)
        continue;
      if (!neighbours) neighbours.emplace(state, context_.frame);
      explode(state, mass_at_birth(*state.columns, row), neighbours->around(state.view(kPositions)[row]));
    }
  }

 private:
  void explode(Store& state, double star_mass,
               std::span<const gas::GasNeighbours::Neighbour> neighbours) const {
    if (neighbours.size() < 2) return;
    const std::span<gas::GasParticle> particles = state.edit(gas::kGas);
    glm::dvec4 sums(0);
    for (const auto& [i, offset, weight] : neighbours)
      sums += formulas::remnant_term(offset, weight, particles[i].mass);
    std::vector<Vec3> kicks;  // at unit speed
    double energy = 0;
    for (const auto& [i, offset, weight] : neighbours) {
      kicks.push_back(formulas::remnant_kick(offset, weight, sums));
      energy += particles[i].mass * glm::dot(kicks.back(), kicks.back()) / 2;
    }
    if (energy == 0) return;
    const Gas& settings = context_.scene.gas;
    const double formed = settings.feedback * star_mass / state.entry(gas::kGas).mass_unit;
    const double speed = formulas::remnant_speed(formed, sums, energy) / context_.frame.speed;
    const std::span<Record> velocities = state.edit(kVelocities);
    for (std::size_t k = 0; k < kicks.size(); ++k) {
      gas::GasParticle& particle = particles[neighbours[k].index];
      velocities[particle.row] += Record(speed * kicks[k], 0);
      particle.wanted_step =
          std::min(particle.wanted_step, static_cast<float>(settings.courant * particle.support / speed));
    }
  }
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<Supernovae>(context);
}

}  // namespace sombrero::modules::supernovae
