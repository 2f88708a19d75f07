// Gas against exact answers, and what it must conserve.

#include <omp.h>

#include "modules/cooling/cooling.h"
#include "modules/sph/gas_array.h"
#include "modules/star_formation/star_formation.h"
#include "scene/gas_scale.h"
#include "scene/solver_state.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/diagnostics.h"
#include "support/gas_problems.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using problems::GasProblem;

class GasFlow : public OnEachDevice {
 protected:
  static Simulation start(GasProblem problem) {
    problem.scene.device = GetParam();
    if (GetParam() == Device::gpu && problem.scene.method == Method::tree)
      problem.scene.method = Method::blur;
    return problem.start();
  }
  static Particles gas_at(const GasProblem& problem, double time) {
    Simulation simulation = start(problem);
    simulation.run_until(time);
    return simulation.snapshot().particles;
  }
};
using GalacticGas = GasFlow;
SOMBRERO_ON_EACH_DEVICE(GasFlow);
SOMBRERO_ON_EACH_DEVICE(GalacticGas);

TEST_P(GasFlow, ALatticeHasItsDensityAndStaysAtRest) {
  for (const int dimensions : {2, 3}) {
    GasProblem box = problems::unit_box(dimensions);
    for (const Vec3& x : problems::lattice(12, dimensions))
      box.add(3 * std::pow(12, -dimensions), x, Vec3(0), 1);
    const Particles end = gas_at(box, 0.1);
    EXPECT_THAT(end.optional_columns.at("density"), testing::Each(testing::DoubleNear(3, 0.04)));
    EXPECT_LT(totals_of(end).kinetic_energy, 1e-8);
  }
}

// The clump lies across a corner of the periodic box, and its count fills no whole leaf.
TEST(GasOnTheCpu, DensitiesAreTheKernelsSumsOverAllPairs) {
  // The last leaf of 16 is partly empty: for 993, all but one place of it.
  for (const auto& [is_periodic, count] : {std::pair(false, 1003), {true, 1003}, {true, 993}}) {
    GasProblem cloud = problems::unit_box(3);
    if (!is_periodic) cloud.scene.periodic = {};
    cloud.scene.softening = cloud.scene.dt = 0.01;
    Random random(7);
    for (int i = 0; i < count; ++i) {
      const Vec3 x =
          (Vec3{random.uniform(), random.uniform(), random.uniform()} - 0.5) * (i % 4 == 0 ? 0.1 : 1);
      cloud.add(1 + random.uniform(), is_periodic ? glm::fract(x) : x, Vec3(0), 1);
    }
    const Particles start = cloud.start().snapshot().particles;
    for (std::size_t i = 0; i < start.size(); ++i) {
      const double support = start.optional_column("smoothing_length")[i];
      double weight = 0, mass = 0;
      for (std::size_t j = 0; j < start.size(); ++j) {
        const double q =
            glm::length(nearest_image(start.position[j] - start.position[i], is_periodic ? 1 : 0)) / support;
        const double w = std::pow(std::max(1 - q, 0.0), 3) - 4 * std::pow(std::max(0.5 - q, 0.0), 3);
        weight += w;
        mass += start.mass[j] * w;
      }
      ASSERT_NEAR(weight, 3, 0.03) << i;
      ASSERT_NEAR(start.optional_column("density")[i] * std::pow(support, 3) / (16 / kPi * mass), 1, 0.01)
          << i;
    }
  }
}

// Beside much idle gas, the blast's steps predict only the leaves that they read. Alone, they predict all.
TEST_P(GasFlow, ShortStepsFindTheSameNeighboursBesideIdleGas) {
  GasProblem alone = problems::blast(12);
  alone.scene.periodic = {};
  alone.scene.softening = 0.1;
  alone.scene.dt = 0.01;
  for (Vec3& velocity : alone.particles.velocity) velocity = {60, 30, 0};  // some supports in each long step
  GasProblem beside = alone;
  for (const Vec3& x : problems::lattice(24, 3))
    beside.add(alone.particles.mass[0], x + Vec3(0, 0, 3), Vec3(0), 0);
  const Particles expected = gas_at(alone, 0.02), found = gas_at(beside, 0.02);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    ASSERT_LT(glm::distance(found.velocity[i], expected.velocity[i]), 0.01) << i;
    ASSERT_NEAR(found.optional_column("density")[i] / expected.optional_column("density")[i], 1, 0.003) << i;
  }
}

TEST_P(GasFlow, AShockTubeFollowsTheRiemannSolution) {
  const Particles end = gas_at(problems::shock_tube(96, 2), 0.1);
  glm::dvec3 error(0);
  for (std::size_t i = 0; i < end.size(); ++i) {
    if (std::abs(end.position[i].x - 0.5) > 0.2) continue;
    const glm::dvec2 exact = problems::shock_tube_at((end.position[i].x - 0.5) / 0.1, 2);
    error += glm::abs(Vec3(end.optional_column("density")[i] - exact.x, end.velocity[i].x - exact.y, 1));
  }
  EXPECT_LT(error.x / error.z, 0.035);
  EXPECT_LT(error.y / error.z, 0.06);
}

TEST_P(GasFlow, ABlastGrowsAsSedovsAndKeepsItsEnergyAndMomentum) {
  Simulation blast = start(problems::blast(20));
  blast.run_until(0.05);
  const Particles end = blast.snapshot().particles;
  const std::span<const double> densities = end.optional_column("density");
  EXPECT_NEAR(glm::length(end.position[std::ranges::max_element(densities) - densities.begin()] - 0.5),
              problems::blast_radius(0.05), 0.05);
  EXPECT_NEAR(diagnose(blast).energy(), 1, 0.02);
  EXPECT_LT(glm::length(totals_of(end).momentum), 1e-6);
  EXPECT_EQ(blast.step_counts().stepping, "individual");
}

// The conduction's source has the sign of the Laplacian, so a hot spot does not leak.
TEST_P(GasFlow, ConductionRisesOnlyOnTheColdSideOfAJump) {
  GasProblem box = problems::unit_box(2);
  for (const Vec3& x : problems::lattice(16, 2))
    box.add(1.0 / 256, x, Vec3(0), box.particles.size() == 100 ? 2 : 1);
  box.scene.dt = 1e-3;
  Simulation run = start(box);
  run.run_until(2e-3);
  const Snapshot end = run.saved_state();
  for (const gas::GasParticle& particle : end.solver->store.view(gas::kGas)) {
    if (particle.row == 100 || particle.row == 101) {
      EXPECT_EQ(particle.conduction > 0, particle.row == 101);
    }
  }
}

TEST_P(GasFlow, SoundTravelsAtItsSpeed) {
  for (const GasModel model : {GasModel::adiabatic, GasModel::isothermal}) {
    GasProblem box = problems::unit_box(2);
    box.scene.gas = {.model = model, .gamma = 2};
    for (const Vec3& x : problems::lattice(48, 2))
      box.add(1.0 / (48 * 48), x, {0.01 * std::sin(2 * kPi * x.x), 0, 0}, 1);
    const auto amplitude_after = [&](double periods) {
      const Particles end = gas_at(box, periods / (model == GasModel::adiabatic ? std::sqrt(2.0) : 1));
      double sum = 0;
      for (std::size_t i = 0; i < end.size(); ++i)
        sum += 200 * end.mass[i] * end.velocity[i].x * std::sin(2 * kPi * end.position[i].x);
      return sum;
    };
    EXPECT_NEAR(amplitude_after(0.25), 0, 0.05);
    EXPECT_NEAR(amplitude_after(0.5), -1, 0.15);
  }
}

TEST_P(GasFlow, CollapsesAlikeBesideEveryExactMethod) {
  std::optional<double> exact;  // the heat under the exact sum
  for (const Method method : {Method::direct, Method::tree, Method::blur}) {
    if (method == Method::tree && GetParam() == Device::gpu) continue;
    GasProblem sphere = problems::collapse(12);
    sphere.scene.method = method;
    sphere.scene.softening = 0.04;
    Simulation simulation = start(sphere);
    const double energy = diagnose(simulation).energy();
    simulation.run_until(1.5);
    EXPECT_NEAR(diagnose(simulation).energy() / energy, 1, 0.005) << name_of(method);
    const double heat = diagnose(simulation).thermal;
    exact = exact.value_or(heat);
    EXPECT_NEAR(heat, *exact, 0.01) << name_of(method);
  }
  EXPECT_GT(exact, 0.5) << "it has been shocked, from 0.05";
}

TEST(GasOnTheCpu, DoesNotDependOnTheThreadCount) {
  const auto gas_at = [](const GasProblem& problem, double time) {
    Simulation simulation = problem.start();
    simulation.run_until(time);
    return simulation.snapshot().particles;
  };
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const Particles one = gas_at(problems::blast(22), 0.002);
  omp_set_num_threads(3);
  const Particles three = gas_at(problems::blast(22), 0.002);
  omp_set_num_threads(threads);
  EXPECT_TRUE(one.velocity == three.velocity && one.optional_columns == three.optional_columns);
}

TEST_P(GasFlow, LoneAndCoincidentParticlesStayFinite) {
  for (const int count : {1, 2, 200}) {
    GasProblem pile;
    pile.scene.softening = pile.scene.dt = 0.1;
    // The GPU's blur gives a pile at one point a net force, with or without gas.
    if (GetParam() == Device::gpu) pile.scene.method = Method::direct;
    for (int i = 0; i < count; ++i) pile.add(1.0 / count, Vec3(1), {1, 0, 0}, 1);
    const Particles end = gas_at(pile, 1);
    EXPECT_NEAR(end.position.back().x, 2, 1e-4) << count;
    EXPECT_THAT(end.optional_columns.at("u"), testing::Each(testing::DoubleNear(1, 1e-4)));
  }
}

TEST_P(GasFlow, AColdClumpAtTheLeastSupportStaysAtRest) {
  GasProblem cloud;
  cloud.scene.gravitational_constant = 0;
  cloud.scene.softening = cloud.scene.dt = 0.1;
  for (const Vec3& x : problems::lattice(8, 3)) cloud.add(1, x - 0.5, Vec3(0), 0);
  for (const Vec3& x : problems::lattice(4, 3)) cloud.add(1e-12, 1e-8 * (x - 0.5), Vec3(0), 0);
  const Particles end = gas_at(cloud, 0.2);
  EXPECT_LT(end.optional_column("smoothing_length").back(), 2e-6);
  EXPECT_THAT(end.velocity, testing::Each(Vec3(0)));
}

TEST(GasSettings, WhatCannotRunIsRefusedByName) {
  const auto with = [](const std::function<void(GasProblem&)>& change) {
    return [change] {
      GasProblem problem = problems::collapse(4);
      problem.scene.method = Method::direct;
      change(problem);
      return problem.start().size();
    };
  };
  EXPECT_THAT(with([](GasProblem& p) { p.scene.integrator = Integrator::rk4; }), throws_input_error("rk4"));
  EXPECT_THAT(with([](GasProblem& p) { p.scene.backwards = true; }), throws_input_error("backwards"));
  EXPECT_THAT(with([](GasProblem& p) { p.scene.gas.model = GasModel::galactic; }),
              throws_input_error("n-body units"));
  EXPECT_THAT(with([](GasProblem& p) { p.particles.optional_columns["u"][3] = -1; }),
              throws_input_error("id 3 has a thermal energy u of -1"));
  EXPECT_THAT(with([](GasProblem& p) { p.particles.optional_columns.clear(); }),
              throws_input_error("gas.sound_speed"));
  EXPECT_THAT(with([](GasProblem& p) { p.particles.mass[2] = 0; }), throws_input_error("id 2 has no mass"));
}

/// A periodic kiloparsec of one atom in a cubic centimetre.
GasProblem interstellar_box() {
  GasProblem box = problems::unit_box(3);
  box.scene = {.method = Method::tree,
               .dt = 1,
               .softening = 0.004,
               .periodic = 1,
               .gas = {.model = GasModel::galactic, .efficiency = 0.5, .feedback = 0}};
  for (const Vec3& x : problems::lattice(16, 3))
    box.add(1 / atoms_in_unit_density(box.scene) / 4096, x, Vec3(0),
            default_thermal_energy(box.scene).value_or(0));
  return box;
}

TEST(Cooling, CoolsAtTheRateOfItsCurveHoweverLongTheStep) {
  const Scene scene = interstellar_box().scene;
  Frame frame;
  frame.time = 1;
  const gas::Cooling cooling(scene, frame, 1 / atoms_in_unit_density(scene));
  // At 2e7 K the curve has 2.5e-23 erg cm^3 / s, and a gram has 4.54e23 hydrogen atoms.
  const auto hot = static_cast<float>(1.5 * pressure_over_density_at(2e7));
  EXPECT_NEAR((hot - cooling.cooled(hot, 1, 0.01F)) / (0.01 * 2.5e-23 * 4.54e23 * 3.156e13 / 1e10), 1, 0.01);
  float stepwise = hot;
  for (int step = 0; step < 50; ++step) stepwise = cooling.cooled(stepwise, 1, 0.1F);
  EXPECT_NEAR(stepwise / cooling.cooled(hot, 1, 5), 1, 1e-4);
  EXPECT_NEAR(temperature_of(cooling.cooled(hot, 1, 1e4F) / 1.5), 1e4, 1);
}

TEST(StarFormation, DrawsTheNumbersOfRandom) {
  for (Random source(5); source.uniform() < 0.999;) {
    const std::uint64_t seed = source.bits(), id = source.bits() >> (seed % 64);
    ASSERT_EQ(formulas::first_uniform(gas::words_of(seed), gas::words_of(id)), Random(seed, id).uniform());
  }
}

TEST_P(GalacticGas, FormsStarsAtSchmidtsRateAboveTheThreshold) {
  GasProblem box = interstellar_box();
  const Particles end = gas_at(box, 8);
  const auto stars = static_cast<double>(std::ranges::count(end.component, Component::star));
  const double expected = -4096 * std::expm1(-0.5 * 8 / 44.9);  // the free-fall time is 44.9 Myr
  EXPECT_NEAR(stars, expected, 3 * std::sqrt(expected));
  EXPECT_EQ(end.mass, box.particles.mass);
  for (std::size_t i = 0; i < end.size(); ++i) {
    const double birth = end.optional_column("birth_time")[i];
    ASSERT_EQ(birth > 0 && birth < 8.001, end.component[i] == Component::star);
  }
  box.scene.gas.threshold = 2;
  EXPECT_EQ(gas_at(box, 3).component, box.particles.component);
}

TEST_P(GalacticGas, SupernovaePushItAndConserveMomentum) {
  GasProblem box = interstellar_box();
  box.scene.gas.efficiency = 0;
  box.particles.add(box.particles.mass[0], {0.51, 0.47, 0.5}, Vec3(0));
  make_optional_column(box.particles, "birth_time").back() = -4.5;
  const double quiet = totals_of(gas_at(box, 1)).kinetic_energy;
  box.scene.gas.feedback = 1;
  const Particles end = gas_at(box, 1);
  double outward = 0;
  for (std::size_t i = 0; i + 1 < end.size(); ++i)
    outward += glm::dot(end.velocity[i], glm::normalize(end.position[i] - end.position.back()));
  EXPECT_GT(totals_of(end).kinetic_energy, 100 * quiet);
  EXPECT_NEAR(outward, 330, 40) << "km/s for each unit of the star's mass";
  EXPECT_LT(glm::length(totals_of(end).momentum) / end.mass[0], 3);
}

}  // namespace
}  // namespace sombrero::test
