// Pressure and heating within the leapfrog (Springel 2005). The forces on gas depend on velocities and
// thermal energies, which are predicted from the middle of each particle's step.

#include "physics/module.h"

#include "compute/cpu/ordered_sum.h"
#include "modules/sph/sph.h"

namespace sombrero::modules::sph {
namespace {

using gas::for_each_index;
using gas::GasParticle;
using gas::kGas;

/// No kick removes more than half of the energy.
float heated(const GasParticle& particle, float duration) {
  return std::max(particle.energy + particle.heating * duration, particle.energy / 2);
}

class Hydrodynamics final : public Module {
 public:
  using Module::Module;

  void start(Store& state) override {
    constexpr float kFirstViscosity = 1;  // it decays unless the gas starts with a shock
    constexpr double kWidestRange = 1e18;
    const Particles& columns = *state.columns;
    double total = 0;
    for (std::size_t i = 0; i < columns.size(); ++i)
      total += columns.component[i] == Component::gas ? columns.mass[i] : 0;
    BigVector<GasParticle> particles;
    particles.reserve(std::ranges::count(columns.component, Component::gas));
    const std::span<const double> energies = columns.optional_column("u");
    for (std::uint32_t i = 0; i < columns.size(); ++i) {
      if (columns.component[i] != Component::gas) continue;
      const double energy = energies[i] / square(context_.frame.speed);
      if (energy > kWidestRange || columns.mass[i] * kWidestRange < total)
        throw InputError("the gas particle with id {} is too {} beside the rest of the scene for float32",
                         columns.id[i], energy > kWidestRange ? "hot" : "light");
      particles.push_back({.row = i,
                           .mass = static_cast<float>(columns.mass[i] / total),
                           .energy = static_cast<float>(energy),
                           .acceleration = glm::vec3(0),
                           .wanted_step = 1e30F,
                           .density = 1,
                           .viscosity = kFirstViscosity});
    }
    state.set(kGas, host_array(std::move(particles)), total > 0 ? total : 1);

    gas::Sph sph(context_.scene, context_.frame, state);
    sph.guess_supports();
    const std::span<const Record> positions = state.view(kPositions), velocities = state.view(kVelocities);
    for_each_index(sph.particles.size(), [&](std::size_t i) {
      const GasParticle& particle = sph.particles[i];
      sph.predict(i, positions[particle.row], velocities[particle.row], particle.energy, 0, true);
    });
    sph.evaluate(context_.clock.flow_at(state.time / context_.frame.time), Progress::unwatched());
  }

  void begin_steps(Store& state, ParticleSteps& steps) override {
    sph_.reset();  // first, so that two never exist at once
    const std::span<GasParticle> particles = sph_.emplace(context_.scene, context_.frame, state).particles;
    expand(particles, *steps.interval);
    steps.rows.resize(particles.size());
    impulses_.resize(context_.steps_are_fixed ? 0 : particles.size());
    for_each_index(particles.size(), [&](std::size_t i) {
      steps.rows[i] = particles[i].row;
      if (!impulses_.empty()) impulses_[i] = Record(0);
    });
    static_assert(offsetof(GasParticle, wanted_step) ==
                  offsetof(GasParticle, acceleration) + sizeof(glm::vec3));
    if (!particles.empty()) steps.forces = reinterpret_cast<const std::byte*>(&particles[0].acceleration);
    steps.stride = sizeof(GasParticle);
    is_finite_ = true;
    has_substeps_ = false;
  }

  void predict(const ParticleSteps& steps, IndexRange slots) override {
    const auto weight = static_cast<float>(steps.interval->expansion.weight_at(steps.now));
    for (std::size_t i = slots.begin; i < slots.end; ++i) {
      const GasParticle& particle = sph_->particles[i];
      const Drift& drift = steps.drifts[i];
      const float age = drift.age(steps.now, steps.length), since_kick = age - steps.half_step(i);
      const glm::vec3 position = drift.position_after(age);
      const glm::vec3 velocity = glm::vec3(drift.velocity) +
                                 (weight * glm::vec3(steps.gravity[i]) + particle.acceleration) * since_kick;
      const float energy = heated(particle, since_kick);
      if (!std::isfinite(glm::dot(position, position) + glm::dot(velocity, velocity) + energy +
                         particle.density))
        is_finite_ = false;
      sph_->predict(i, position, velocity, energy, age, steps.gravity[i].w == steps.now);
    }
  }

  void compute_forces(ParticleSteps& steps, Progress& progress) override {
    if (!is_finite_) throw NonFiniteState();
    has_substeps_ |= steps.now < 1;
    steps.woken =
        sph_->evaluate(steps.interval->expansion.flow_at(steps.now).in_unit(context_.frame.time), progress);
  }

  void kick(const ParticleSteps& /*steps*/, std::span<const Kick> kicks, bool /*is_closing*/) override {
    for (const auto [i, duration] : kicks) {
      GasParticle& particle = sph_->particles[i];
      particle.energy = heated(particle, duration);
      if (!impulses_.empty())
        impulses_[i] += Record(particle.acceleration, glm::length(particle.acceleration)) * duration;
    }
  }

  // Two neighbours on unequal steps are not kicked equally. The momentum that this has added to the gas is
  // removed, from each particle in proportion to the total size of its kicks.
  void end_steps(ParticleSteps& steps) override {
    if (has_substeps_) {
      const glm::dvec4 total = cpu::ordered_sum({0, impulses_.size()}, [&](std::size_t i) {
        return glm::dvec4(impulses_[i] * sph_->particles[i].mass);
      });
      const Record excess(total.w > 0 ? Vec3(total) / total.w : Vec3(0), 0);
      for_each_index(impulses_.size(),
                     [&](std::size_t i) { steps.drifts[i].velocity -= impulses_[i].w * excess; });
    }
    expand(sph_->particles, *steps.interval);
    sph_.reset();
  }

  /// (3 gamma - 4) times the thermal energy, plus the virial of the artificial viscosity.
  [[nodiscard]] double expansion_energy(const Store& state) const override {
    double sum = 0;
    for (const GasParticle& particle : state.view(kGas))
      sum += particle.mass * ((3 * context_.scene.gas.gamma - 4) * particle.energy + particle.viscous_virial);
    return sum * state.entry(kGas).mass_unit * square(context_.frame.speed);
  }

  void add_warnings(const Store& state, double dt, std::vector<std::string>& all) const override {
    const std::span<const GasParticle> particles = state.view(kGas);
    if (particles.empty())
      all.emplace_back("gas.model does nothing here, since no particle has the component gas");
    if (particles.empty() || !context_.steps_are_fixed) return;
    const double wanted = context_.clock.scale_factor_at(state.time) * context_.frame.time *
                          std::ranges::min(particles, {}, &GasParticle::wanted_step).wanted_step;
    if (dt > 2 * wanted)
      all.push_back(
          fmt::format("dt = {:g} is too long for sound to be followed through the gas; use {:.2g} or less, "
                      "or individual stepping",
                      *context_.scene.dt, wanted));
  }

 private:
  /// Expansion cools gas as a^(3 - 3 gamma). Supercomoving variables account for a^-2. This applies half of
  /// the rest, before the interval and again after it.
  void expand(std::span<GasParticle> particles, const Interval& interval) const {
    const auto factor =
        static_cast<float>(std::pow(interval.expansion.growth, (5 - 3 * context_.scene.gas.gamma) / 2));
    for_each_index(factor == 1 ? 0 : particles.size(), [&](std::size_t i) {
      particles[i].energy *= factor;
      particles[i].heating *= factor;
      particles[i].acceleration *= factor;
      particles[i].viscous_virial *= factor;
    });
  }

  std::optional<gas::Sph> sph_;  // during an interval
  BigVector<Record> impulses_;   // each particle's sum of kicks by pressure, and in w the sum of their sizes
  std::atomic<bool> is_finite_ = true;
  bool has_substeps_ = false;
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<Hydrodynamics>(context);
}

}  // namespace sombrero::modules::sph
