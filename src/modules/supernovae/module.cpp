// Supernova feedback. The remnant is not resolved, so its momentum goes to the star's gas neighbours, and its
// heat is taken to have been radiated (Hopkins et al. 2018):
//   dv_j = speed w_j (n_j - mean n),
// where n is the direction from the star, and the weight w falls off with distance. Momentum is conserved.

#include "physics/module.h"
#include "modules/sph/gas_neighbours.h"
#include "scene/gas_scale.h"

namespace sombrero::modules::supernovae {
namespace {

// Per unit of stellar mass formed, with one supernova of 1e51 erg in 91 solar masses (Kim et al. 2016).
constexpr double kDelay = 5;       // Myr
constexpr double kEnergy = 5.5e5;  // (km/s)^2
/// In km/s. A remnant ends with about 3e5 Msun km/s (Kim and Ostriker 2015), but the remnants of a cluster
/// overlap, and most of their momentum cancels below the resolution. The factor is chosen to keep discs thin.
constexpr double kMomentum = 0.1 * 3e5 / 91;

class Supernovae final : public Module {
 public:
  using Module::Module;

  void after_interval(Store& state, const Interval& interval) override {
    const double delay = kDelay / megayears_in_unit(context_.scene.units), unit = context_.frame.time;
    const std::span<const double> births = state.columns->optional_column("birth_time");
    std::optional<gas::GasNeighbours> neighbours;
    for (std::size_t row = 0; row < births.size(); ++row) {
      const double time = births[row] + delay;
      if (!(time >= interval.start * unit && time < interval.end * unit) ||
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
    std::vector<Vec3> kicks;  // at unit speed
    glm::dvec4 mean(0);
    for (const auto& [i, offset, weight] : neighbours) {
      const double distance = glm::length(offset);
      kicks.push_back(distance > 0 ? Vec3(offset) / distance : Vec3(0));
      mean += weight * particles[i].mass * glm::dvec4(kicks.back(), 1);
    }
    double energy = 0;
    for (std::size_t k = 0; k < kicks.size(); ++k) {
      kicks[k] = neighbours[k].weight * (kicks[k] - Vec3(mean) / mean.w);
      energy += particles[neighbours[k].index].mass * glm::dot(kicks[k], kicks[k]) / 2;
    }
    if (energy == 0) return;
    const Gas& settings = context_.scene.gas;
    const double formed = settings.feedback * star_mass / state.entry(gas::kGas).mass_unit;
    const double speed =
        std::min(formed * kMomentum / mean.w, std::sqrt(formed * kEnergy / energy)) / context_.frame.speed;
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
