#include <omp.h>

#include <numeric>

#include "analysis/measurements/measurement.h"
#include "engine/sampling.h"
#include "engine/timeline.h"
#include "scene/gas_scale.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "support/gas_problems.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

double sum_of(const Particles& particles, const std::function<double(std::size_t)>& per_unit_mass) {
  double sum = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) sum += particles.mass[i] * per_unit_mass(i);
  return sum;
}

/// A periodic kiloparsec of gas at rest, without gravity, through which a star of the same mass moves.
problems::GasProblem star_in_gas(double birth_time, Device device = Device::cpu) {
  problems::GasProblem box;
  box.scene = {.dt = 1,
               .softening = 0.004,
               .gravitational_constant = 0,
               .periodic = 1,
               .gas = {.model = GasModel::adiabatic}};
  box.scene.device = device;
  assign(box.scene, "gas.ageing", "true");
  for (const Vec3& x : problems::lattice(8, 3)) box.add(1e4, x, Vec3(0), 100);
  box.particles.add(512e4, {0.51, 0.47, 0.5}, {30, 0, 0});
  make_optional_column(box.particles, "birth_time").back() = birth_time;
  return box;
}

class AgeingStar : public OnEachDevice {
 protected:
  /// The CPU changes masses and metallicities in float64, and a GPU in float32.
  static double by_device(double on_cpu, double on_gpu) {
    return GetParam() == Device::cpu ? on_cpu : on_gpu;
  }
};
SOMBRERO_ON_EACH_DEVICE(AgeingStar);

TEST_P(AgeingStar, ReturnsMassAndMetalsAtThePublishedRateAndConservesTheTotals) {
  Simulation run = star_in_gas(0, GetParam()).start();
  const Particles start = run.snapshot().particles;
  run.run_until(60);
  const Particles end = run.snapshot().particles;
  const double initial = start.mass.back();
  EXPECT_EQ(end.optional_column("initial_mass").back(), initial);
  // Mass is returned in instalments of 1%.
  const double lost = 1 - end.mass.back() / initial, published = 0.05 * std::log(1 + 60 / 1.4);
  EXPECT_THAT(published - lost, testing::AllOf(testing::Ge(0), testing::Lt(0.01)));
  EXPECT_NEAR(totals_of(end).mass / totals_of(start).mass, 1, by_device(1e-14, 1e-6));
  EXPECT_LT(glm::distance(totals_of(end).momentum, totals_of(start).momentum), 1e-5 * 30 * initial);

  const auto metals = [](const Particles& all) {
    return sum_of(all, [&](std::size_t i) { return all.optional_column("metallicity")[i]; });
  };
  EXPECT_NEAR((metals(end) - metals(start)) / initial, 0.029, by_device(1e-12, 1e-6));
  EXPECT_EQ(end.optional_column("metallicity").back(), 0.02);
  const auto energy = [](const Particles& all) {
    const std::span<const double> u = all.optional_column("u");
    return totals_of(all).kinetic_energy +
           sum_of(all, [&](std::size_t i) { return std::isnan(u[i]) ? 0 : u[i]; });
  };
  EXPECT_NEAR(energy(end) / energy(start), 1, 2e-3) << "the ejecta's kinetic energy becomes heat";
}

TEST_P(AgeingStar, AnOldStarFromAFileHasAlreadyLostItsShare) {
  Simulation run = star_in_gas(-1000, GetParam()).start();
  run.run_until(2);
  const Particles end = run.snapshot().particles;
  EXPECT_EQ(end.mass.back(), 512e4);
  EXPECT_NEAR(end.optional_column("initial_mass").back() * (1 - 0.05 * std::log(1 + 1000 / 1.4)), 512e4,
              by_device(1e-6, 2));
}

TEST(StellarAgeing, TheStarFormationHistoryAndThinningUseTheInitialMass) {
  Simulation run = star_in_gas(0).start();
  run.run_until(20);
  analysis::Observation now(run);
  const analysis::Result history = analysis::measure(*analysis::find_measurement("star_formation"), now);
  EXPECT_NEAR(history.tables[0].columns[1].values[0] * 5e6, 512e4, 1e-3)
      << "solar masses, in the first 5 Myr";

  Particles stars = plummer_ball(100);
  std::ranges::transform(stars.mass, make_optional_column(stars, "initial_mass").begin(),
                         [](double mass) { return 1.5 * mass; });
  const Particles sample = thinned(stars, 10);
  for (std::size_t i = 0; i < sample.size(); ++i)
    EXPECT_NEAR(sample.optional_column("initial_mass")[i] / sample.mass[i], 1.5, 1e-12);
}

TEST_P(AgeingStar, AStarKeepsItsMassUntilItMeetsGas) {
  problems::GasProblem box = star_in_gas(0, GetParam());
  box.scene.periodic = 0;
  box.particles.position.back() = {100, 0, 0};
  Simulation run = box.start();
  run.run_until(3);
  EXPECT_EQ(run.snapshot().particles.mass, box.particles.mass);
}

TEST(StellarAgeing, IsRefusedByNameWhereItCannotRun) {
  problems::GasProblem box = star_in_gas(0);
  box.scene.gas.model = GasModel::off;
  EXPECT_THAT([&] { return box.start(); }, throws_input_error("gas.ageing needs gas that flows"));
  box = star_in_gas(0);
  box.scene.units = UnitSystem::n_body;
  EXPECT_THAT([&] { return box.start(); }, throws_input_error("gas.ageing cannot run in n-body units"));
  box = star_in_gas(0);
  make_optional_column(box.particles, "metallicity")[3] = -0.5;
  EXPECT_THAT([&] { return box.start(); }, throws_input_error("id 3 has a metallicity of -0.5"));
}

using AgeingGalaxy = testing::TestWithParam<Method>;
INSTANTIATE_TEST_SUITE_P(By, AgeingGalaxy,
                         testing::Values(Method::direct, Method::tree, Method::blur, Method::blur_classic,
                                         Method::central),
                         [](const auto& test) { return std::to_string(test.index); });

TEST_P(AgeingGalaxy, FeelsTheNewMassesAndResumesAndRewindsExactly) {
  Scene scene = preset("antennae-gas", 1200);
  scene.method = GetParam();
  scene.grid = GetParam() == Method::blur_classic ? 16 : 0;
  scene.gas.threshold = 1e-3;
  scene.gas.efficiency = 1;
  scene.softenings[static_cast<std::size_t>(Component::bulge)] = 1;
  assign(scene, "gas.ageing", "true");
  Simulation run = start_simulation(scene);
  const Particles start = run.snapshot().particles;
  for (int step = 0; step < 3; ++step) run.step();
  const Snapshot middle = run.snapshot();
  ASSERT_NE(middle.particles.mass, start.mass);
  EXPECT_NEAR(totals_of(middle.particles).mass / totals_of(start).mass, 1, 1e-14);
  if (GetParam() == Method::direct) {
    const std::vector<glm::dvec4> expected = Simulation(run.scene(), middle).forces(), found = run.forces();
    for (std::size_t i = 0; i < found.size(); ++i)
      ASSERT_LT(glm::distance(Vec3(found[i]), Vec3(expected[i])), 1e-4 * glm::length(Vec3(expected[i])));
  }

  const Scratch scratch;
  save_run(scratch.path("run.hdf5"), run, {});
  Timeline timeline(1 << 26);
  timeline.keep(run, {});
  const auto end_of = [](Simulation& one) {
    for (int step = 0; step < 2; ++step) one.step();
    return one.snapshot().particles;
  };
  const Particles expected = end_of(run);
  Simulation resumed = start_simulation(open_source(scratch.path("run.hdf5")));
  Simulation rewound(run.scene(), timeline.recall(0).first);
  const int threads = omp_get_max_threads();
  for (Simulation* const other : {&resumed, &rewound}) {
    omp_set_num_threads(other == &resumed ? 1 : 3);
    const Particles found = end_of(*other);
    EXPECT_TRUE(are_identical(found, expected));
    for (const char* name : {"metallicity", "initial_mass", "u"})
      EXPECT_THAT(found.optional_columns.at(name),
                  testing::Pointwise(testing::NanSensitiveDoubleEq(), expected.optional_columns.at(name)));
  }
  omp_set_num_threads(threads);
}

}  // namespace
}  // namespace sombrero::test
