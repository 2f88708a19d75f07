#include <numeric>

#include "particles/columns.h"
#include "scene/expansion.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "support/universes.h"

namespace sombrero::test {
namespace {

Expansion universe_of(double matter, double lambda) {
  return Expansion(
      {.units = UnitSystem::n_body, .cosmology = {.omega_matter = matter, .omega_lambda = lambda}});
}

TEST(Friedmann, AgesAreThoseOfTheClosedForms) {
  EXPECT_NEAR(universe_of(1, 0).at_scale(0.25).time, 2.0 / 3 / 8, 1e-9);
  EXPECT_NEAR(universe_of(0.3, 0.7).at_scale(1).time,
              2 / (3 * std::sqrt(0.7)) * std::asinh(std::sqrt(0.7 / 0.3)), 1e-8);
  EXPECT_NEAR(universe_of(0.5, 0).at_scale(1).time, 2 - std::acosh(3) / std::sqrt(2), 1e-8);
  // The cycloid a = 1 - cos x, t = x - sin x, through its turn-around.
  for (const double x : {1.0, kPi, 5.0})
    EXPECT_NEAR(universe_of(2, 0).at_time(x - std::sin(x)).scale_factor, 1 - std::cos(x), 1e-7);
}

TEST(Friedmann, RipplesGrowAsPublished) {
  const Expansion lcdm = universe_of(0.308, 0.692);
  for (const auto& [redshift, growth] : {std::pair(63, 0.019936), {9, 0.12754}, {3, 0.31698}, {1, 0.60908}})
    EXPECT_NEAR(lcdm.growth_from(1.0 / (1 + redshift)) * growth, 1, 1e-4);
  const Expansion::Epoch today = lcdm.at_scale(1);
  EXPECT_NEAR(today.speed[0], 0.5205, 1e-4);
  EXPECT_NEAR(today.growth[1] / square(today.growth[0]), -3.0 / 7 * std::pow(0.308, -1.0 / 143), 1e-3);
  EXPECT_NEAR(today.speed[1], 2 * std::pow(0.308, 6.0 / 11), 0.01);
}

TEST(Friedmann, KickAndDriftFactorsAreExact) {
  // With matter alone, t = 2 a^1.5 / 3, so the integral of dt / a is 2 sqrt(a), and that of dt / a^2 is -2 /
  // sqrt(a).
  const ExpansionFactors step = universe_of(1, 0).between(2.0 / 3 * 0.125, 2.0 / 3 * std::pow(0.52, 3));
  EXPECT_NEAR(step.growth, square(0.52 / 0.5), 1e-8);
  EXPECT_NEAR(step.length / 0.25, 2 / 0.5 - 2 / 0.52, 1e-8);
  EXPECT_NEAR(step.length * step.mean_weight(0, 1) * 0.25, 2 * 0.02, 1e-9);
}

TEST(Friedmann, RefusesWhatNeverHappens) {
  EXPECT_THAT([] { return universe_of(0.1, 2).at_scale(1); }, throws_input_error("no big bang"));
  EXPECT_THAT([] { return universe_of(2, 0).at_scale(3); }, throws_input_error("no big bang"));
  EXPECT_THROW(std::ignore = universe_of(2, 0).at_time(7), Failure);
  EXPECT_THROW(std::ignore = universe_of(1, 0).at_time(-1), Failure);
}

using Comoving = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(Comoving);

TEST_P(Comoving, ThePancakeFollowsZeldovich) {
  constexpr int kSide = 12;
  const Particles wanted = pancake(kSide, 9), still = pancake(kSide, 9, 0);
  for (const auto& [method, stepping] : {std::pair(Method::direct, Stepping::individual),
                                         {Method::tree, Stepping::fixed},
                                         {Method::blur, Stepping::individual}}) {
    if (GetParam() == Device::gpu && method == Method::tree) continue;
    Scene scene = flat_universe(method, GetParam());
    scene.stepping = stepping;
    scene.dt = 500;
    scene.cosmology.step = method == Method::direct ? 0.03 : 0.1;
    scene.step_accuracy = 0.5;
    Simulation run = simulate(scene, pancake(kSide, 20));
    const Energies first = measure_energies(run);
    run.run_until(run.time_at_redshift(9));
    EXPECT_NEAR(run.scale_factor(), 0.1, 1e-12);
    const Particles end = run.snapshot().particles;
    EXPECT_LT(relative_rms_error(end.position, wanted.position, still.position), 0.02) << name_of(method);
    EXPECT_LT(relative_rms_error(end.velocity, wanted.velocity, still.velocity), 0.04) << name_of(method);
    const Energies last = measure_energies(run);
    EXPECT_NEAR(last.conserved(), first.conserved(),
                (method == Method::direct ? 0.002 : 0.15) * last.expansion_work);
  }
}

TEST(ComovingSteps, AFreeParticleSlowsAsSpaceGrowsAndComesBack) {
  Particles lone = pancake(1, 20, 0);
  lone.velocity[0].x = 100;
  Scene scene = flat_universe();
  Simulation run = simulate(scene, lone);
  const double first_time = run.time();
  run.run_until(run.time_at_redshift(0));
  EXPECT_NEAR(run.snapshot().particles.velocity[0].x, 100.0 / 21, 1e-4);
  EXPECT_NEAR(run.snapshot().particles.position[0].x - kCosmicBox / 2,
              100.0 / 21 / kHubbleRate * 2 * (std::sqrt(21.0) - 1), 0.01);
  EXPECT_THAT([&] { return run.time_at_redshift(5); }, throws_input_error("backwards"));
  scene = run.scene();
  scene.backwards = true;
  run.reconfigure(scene);
  run.run_until(first_time);
  EXPECT_NEAR(run.snapshot().particles.position[0].x, kCosmicBox / 2, 0.01);
}

TEST(ComovingSteps, HalosKeepLayzerAndIrvinesBalance) {
  Scene scene = preset("lcdm", 512);
  scene.step_accuracy = 0.005;
  scene.method = Method::direct;
  scene.periodic = 10'000;
  Simulation run = start_simulation(scene);
  const Energies first = measure_energies(run);
  run.run_until(run.time_at_redshift(1));
  const Energies last = measure_energies(run);
  EXPECT_LT(last.potential, -last.kinetic);
  EXPECT_NEAR(last.conserved(), first.conserved(), -0.003 * last.scale_factor * last.potential);
}

Particles as_gas(Particles particles, double energy) {
  std::ranges::fill(particles.component, Component::gas);
  std::ranges::fill(make_optional_column(particles, "u"), energy);
  return particles;
}

TEST_P(Comoving, GasCoolsAdiabaticallyAndFallsWithTheWave) {
  for (const double gamma : {5.0 / 3, 1.4}) {
    Scene scene = flat_universe(Method::direct, GetParam());
    scene.gas = {.model = GasModel::adiabatic, .gamma = gamma};
    Simulation run = simulate(scene, as_gas(pancake(12, 20, 0.1), 1e5));
    run.run_until(run.time_at_redshift(9));
    const Particles end = run.snapshot().particles;
    const std::span<const double> energies = end.optional_column("u");
    const double mean =
        std::accumulate(energies.begin(), energies.end(), 0.0) / static_cast<double>(end.size());
    EXPECT_NEAR(mean / 1e5 / std::pow(2.1, 3 - 3 * gamma), 1, 0.01);
    EXPECT_LT(relative_rms_error(end.position, pancake(12, 9, 0.1).position, pancake(12, 9, 0).position),
              0.02);
  }
}

TEST(Friedmann, TheHubbleFlowIsInSupercomovingUnits) {
  // With matter alone H = a^-1.5 and dH/dt = -1.5 H^2, and dt / d tau = a^2 / a0.
  const Expansion expansion = universe_of(1, 0);
  const double start = expansion.at_scale(0.25).time;
  EXPECT_NEAR(expansion.flow_at(start).rate, 2, 1e-7);
  const HubbleFlow end = expansion.between(start, expansion.at_scale(0.36).time).flow_at(1);
  EXPECT_NEAR(end.rate, 2.4, 1e-7);
  EXPECT_NEAR(end.change, -1.5 * square(2.4), 1e-6);
}

// With the Hubble flow no pair approaches another before redshift 3, so nothing shocks.
TEST_P(Comoving, ColdGasIsAdiabaticUntilItShocks) {
  constexpr int kSide = 10;
  Scene scene = flat_universe(Method::direct, GetParam());
  scene.gas.model = GasModel::adiabatic;
  Simulation run = simulate(scene, as_gas(pancake(kSide, 20), 1));
  run.run_until(run.time_at_redshift(9));
  const Particles end = run.snapshot().particles;
  for (int i = 0; i < kSide; ++i) {
    const double wave = 2 * std::cos(2 * kPi * (i + 0.5) / kSide);
    const double compression = (1 - wave / 21) / (1 - wave / 10) / std::pow(2.1, 3);
    EXPECT_NEAR(end.optional_column("u")[i] / std::pow(compression, 2.0 / 3), 1, 0.03) << i;
  }
}

TEST_P(Comoving, ShockedGasKeepsLayzerAndIrvinesBalance) {
  Scene scene = flat_universe(Method::direct, GetParam());
  scene.gas.model = GasModel::adiabatic;
  scene.softening = kCosmicBox / 25;  // since the particles of a lattice meet head-on
  Simulation run = simulate(scene, as_gas(pancake(8, 20, 7), 1));
  const Energies first = measure_energies(run);
  run.run_until(run.time_at_redshift(7));
  const Energies last = measure_energies(run);
  EXPECT_GT(last.thermal, 0.05 * last.kinetic);
  EXPECT_NEAR(last.conserved(), first.conserved(), 0.002 * last.scale_factor * last.thermal);
}

// That clock is a0 times the integral of dt / a^2. Gravity is made too weak to matter, and the Hubble flow
// keeps the viscosity off.
TEST_P(Comoving, SoundTravelsOnTheSupercomovingClock) {
  const auto gas_until = [](double redshift) {
    const double clock = 2 / kHubbleRate * (std::sqrt(21.0) - std::sqrt(1 + redshift)) / 21;
    Particles gas = as_gas(pancake(10, 20, 0.1), square(kCosmicBox / 4 / clock));
    for (double& mass : gas.mass) mass *= 1e-6;
    std::ranges::fill(gas.velocity, Vec3(0));
    Scene scene = flat_universe(Method::direct, GetParam());
    scene.gas.model = GasModel::adiabatic;
    Simulation run = simulate(scene, gas);
    run.run_until(run.time_at_redshift(redshift));
    EXPECT_THAT(run.warnings(), testing::Contains(testing::HasSubstr("1e-06 times the mass")));
    return run.snapshot().particles.position;
  };
  EXPECT_LT(relative_rms_error(gas_until(9), gas_until(17), pancake(10, 20, 0.1).position), 0.02);
}

TEST(ComovingSteps, RefusesOtherPhysicsByName) {
  for (const auto& [key, value, name] :
       std::vector<std::array<std::string, 3>>{{"periodic", "0", "periodic box"},
                                               {"dimensions", "2", "2D"},
                                               {"integrator", "rk4", "rk4"},
                                               {"method", "blur-classic", "blur-classic"},
                                               {"method", "central", "central"},
                                               {"power", "1", "power"},
                                               {"G", "0", "G = 0"},
                                               {"drag", "1", "drag"},
                                               {"field", "1,0,0", "field"},
                                               {"friction", "true", "friction"},
                                               {"gas.model", "galactic", "galactic"},
                                               {"gas.model", "isothermal", "isothermal"},
                                               {"potential.kind", "mw2014", "potential"},
                                               {"cosmology.redshift", "auto", "cosmology.redshift"}}) {
    Scene scene = flat_universe();
    assign(scene, key, value);
    EXPECT_THAT([&] { simulate(scene, pancake(2, 20)); }, throws_input_error(name));
  }
}

}  // namespace
}  // namespace sombrero::test
