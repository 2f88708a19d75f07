// Pressure and heating within the leapfrog (Springel 2005). The forces on gas depend on velocities and
// thermal energies, which are predicted from the middle of each particle's step.

#include "physics/module.h"

#include <bit>
#include <numeric>

#include "compute/cpu/ordered_sum.h"
#include "modules/sph/scalar_formulas.h"
#include "modules/sph/sph.h"

namespace sombrero::modules::sph {
namespace {

using gas::for_each_index;
using gas::GasParticle;
using gas::kGas;

/// Neighbours part by a fraction of their distance in a Courant step, so the order stays good for that long.
/// It is renewed every 1, 2, 4 or 8 steps. This depends on the state alone, so that a resumed run is exact.
bool is_due_for_sorting(const Store& state, const Interval& interval) {
  constexpr std::size_t kSamples = 64;
  const std::span<const GasParticle> particles = state.view(kGas);
  if (particles.empty() || interval.expansion.growth != 1) return true;
  std::array<float, kSamples> steps{};
  for (std::size_t k = 0; k < kSamples; ++k)
    steps[k] = particles[k * particles.size() / kSamples].wanted_step;
  std::nth_element(steps.begin(), steps.begin() + kSamples / 4, steps.end());
  const auto period = static_cast<unsigned>(std::clamp(2 * steps[kSamples / 4] / interval.length, 1.0, 8.0));
  return state.steps % std::bit_floor(period) == 0;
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

    sph_.begin(state, true);
    sph_.guess_supports(state);
    evaluate_at_start(state);
  }

  void begin_steps(Store& state, ParticleSteps& steps) override {
    sph_.begin(state, is_due_for_sorting(state, *steps.interval));
    const std::span<GasParticle> particles = sph_.particles;
    gas::expand(particles, context_.scene, *steps.interval);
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
    has_substeps_ = false;
  }

  void compute_forces(ParticleSteps& steps, Progress& progress) override {
    has_substeps_ |= steps.now < 1;
    const auto& expansion = steps.interval->expansion;
    steps.woken = sph_.evaluate(steps, expansion.flow_at(steps.now).in_unit(context_.frame.time),
                                static_cast<float>(expansion.weight_at(steps.now)), progress);
  }

  void kick(const ParticleSteps& /*steps*/, std::span<const Kick> kicks, bool /*is_closing*/) override {
    for (const auto [i, duration] : kicks) {
      GasParticle& particle = sph_.particles[i];
      particle.energy = gas::scalar::heated(particle.energy, particle.heating, duration);
      if (!impulses_.empty())
        impulses_[i] += Record(particle.acceleration, glm::length(particle.acceleration)) * duration;
    }
  }

  // Two neighbours on unequal steps are not kicked equally. The momentum that this has added to the gas is
  // removed, from each particle in proportion to the total size of its kicks.
  void end_steps(ParticleSteps& steps) override {
    if (has_substeps_) {
      const glm::dvec4 total = cpu::ordered_sum({0, impulses_.size()}, [&](std::size_t i) {
        return glm::dvec4(impulses_[i] * sph_.particles[i].mass);
      });
      const Record excess(total.w > 0 ? Vec3(total) / total.w : Vec3(0), 0);
      for_each_index(impulses_.size(),
                     [&](std::size_t i) { steps.drifts[i].velocity -= impulses_[i].w * excess; });
    }
    gas::expand(sph_.particles, context_.scene, *steps.interval);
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
  /// The first forces are those at the end of a step of no length.
  void evaluate_at_start(const Store& state) {
    const std::size_t count = sph_.particles.size();
    const std::span<const Record> positions = state.view(kPositions), velocities = state.view(kVelocities);
    BigVector<Record> gravity(count, Record(0));
    BigVector<std::uint32_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    ParticleSteps steps{.drifts = BigVector<Drift>(count), .active = all, .gravity = gravity};
    for_each_index(count, [&](std::size_t i) {
      const std::uint32_t row = sph_.particles[i].row;
      steps.drifts[i] = {positions[row], {glm::vec3(velocities[row]), 0}};
    });
    sph_.evaluate(steps, context_.clock.flow_at(state.time / context_.frame.time), 1, Progress::unwatched());
  }

  gas::Sph sph_{context_};
  BigVector<Record> impulses_;  // each particle's sum of kicks by pressure, and in w the sum of their sizes
  bool has_substeps_ = false;
};

}  // namespace

std::unique_ptr<Module> make(const RunContext& context, const Store& /*state*/) {
  return std::make_unique<Hydrodynamics>(context);
}

}  // namespace sombrero::modules::sph
