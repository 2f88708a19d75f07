#include <thread>

#include "gravity/force_setup.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"
#include "sombrero/core/random.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Scene tree(double softening, int dimensions = 3, double theta = Scene().theta) {
  Scene scene = scene_with(Method::tree, Device::cpu, softening, dimensions);
  scene.theta = theta;
  return scene;
}

Particles sample(int dimensions, std::size_t count) {
  return dimensions == 2 ? flat_disc(count) : plummer_ball(count);
}

void expect_default_accuracy(const Scene& scene, const Particles& particles) {
  const Errors errors = errors_of(scene, particles);
  EXPECT_LT(errors.median, 2e-3);
  EXPECT_LT(errors.p99, 2e-2);
}

/// Root-mean-square differences from direct summation: relative for accelerations, and absolute for
/// potentials.
glm::dvec2 differences_from_direct(Scene scene, const Particles& particles) {
  const std::vector<glm::dvec4> found = forces_on(scene, particles);
  scene.method = Method::direct;
  const std::vector<glm::dvec4> exact = forces_on(scene, particles);
  Vec3 sums(0);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    sums += Vec3(square(glm::distance(Vec3(found[i]), Vec3(exact[i]))), square(glm::length(Vec3(exact[i]))),
                 square(found[i].w - exact[i].w));
  }
  return {std::sqrt(sums.x / sums.y), std::sqrt(sums.z / static_cast<double>(exact.size()))};
}

TEST(Tree, MatchesFloat64AtAnyCount) {
  for (const std::size_t count : {2, 3, 9, 47, 48, 49, 300, 1025, 40'000}) {
    const Errors errors = errors_of(tree(0.01), plummer_ball(count));
    EXPECT_LT(errors.median, count <= 48 ? 1e-6 : 1e-3) << count;
    EXPECT_LT(errors.p99, 7e-3) << count;
    EXPECT_LT(errors.potential, 2e-4) << count;
  }
}

TEST(Tree, ErrorFallsWithThetaAndVanishesAtZero) {
  for (const int dimensions : {2, 3}) {
    const Particles particles = sample(dimensions, 6000);
    double wider = 0.05;
    for (const double theta : {1.5, 0.7, 0.35, 0.15}) {
      const double error = errors_of(tree(0.01, dimensions, theta), particles).median;
      EXPECT_LT(error, wider / 4) << theta;
      wider = error;
    }
    const Errors exact = errors_of(tree(0.01, dimensions, 0), particles);
    EXPECT_LT(exact.p99, 2e-5);
    EXPECT_LT(exact.potential, 1e-6);
  }
}

TEST(Tree, IsAccurateForEveryPowerAndSoftening) {
  for (const int dimensions : {2, 3}) {
    const Particles particles = sample(dimensions, 4000);
    for (const double power : {0.5, 1.0, 1.7, 2.0, 3.0}) {
      for (const double softening : {0.0, 0.05, 3.0, 1000.0}) {
        SCOPED_TRACE(fmt::format("{}D, power {}, softening {}", dimensions, power, softening));
        Scene scene = tree(softening, dimensions);
        scene.power = power;
        expect_default_accuracy(scene, particles);
        EXPECT_LT(errors_of(scene, particles).potential,
                  1e-3 * (1 + std::abs(exact_force(scene, particles, 0).w)));
      }
    }
  }
}

TEST(Tree, EqualsTheEwaldSum) {
  for (const int dimensions : {2, 3}) {
    for (const double softening : {0.0, 0.05}) {
      SCOPED_TRACE(fmt::format("{}D, softening {}", dimensions, softening));
      Scene scene = tree(softening, dimensions);
      scene.periodic = 1;
      expect_default_accuracy(scene, wrapped_clump(1500, dimensions));
      scene.theta = 0.1;
      const Errors errors = errors_of(scene, wrapped_clump(600, dimensions));
      EXPECT_LT(errors.p99, 2e-4);
      EXPECT_LT(errors.potential, 2e-4);
    }
  }
}

TEST(Tree, AgreesWithDirectInAUniformBoxForEveryPower) {
  Random random(3);
  Particles particles;
  for (int i = 0; i < 1500; ++i)
    particles.add(1.0 / 1500, {random.uniform(), random.uniform(), random.uniform()}, Vec3(0));
  for (const int dimensions : {2, 3}) {
    for (const double power : {0.5, 1.0, 2.0, 3.0}) {
      Scene scene = tree(0.02, dimensions, 0.3);
      scene.periodic = 1;
      scene.power = power;
      const glm::dvec2 differences = differences_from_direct(scene, particles);
      EXPECT_LT(differences.x, 2e-3) << dimensions << "D, power " << power;
      EXPECT_LT(differences.y, 1e-4) << dimensions << "D, power " << power;
    }
  }
}

TEST(Tree, GivesTheMadelungPotentialOfALoneParticle) {
  Scene scene = tree(0);
  scene.periodic = 2;
  for (const double coordinate : {0.0, 0.3, 1.0}) {
    const glm::dvec4 force = forces_on(scene, on_x_axis({coordinate}, {1}))[0];
    EXPECT_NEAR(force.w, 2.837297 / 2, 1e-4);
    EXPECT_LT(glm::length(Vec3(force)), 1e-4);
  }
}

TEST(Tree, IsExactForOneParticleAndForTwo) {
  EXPECT_EQ(forces_on(tree(0), on_x_axis({3}, {1}))[0], glm::dvec4(0));
  const std::vector<glm::dvec4> pair = forces_on(tree(0), on_x_axis({0, 2}, {1, 3}));
  EXPECT_LT(glm::distance(pair[0], glm::dvec4(0.75, 0, 0, -1.5)), 1e-6);
  EXPECT_LT(glm::distance(pair[1], glm::dvec4(-0.25, 0, 0, -0.5)), 1e-6);
}

TEST(Tree, HandlesAnyNumberOfCoincidentParticles) {
  for (const std::size_t count : {5, 9, 48, 49, 300'000}) {
    std::vector<double> positions(count + 1, 0);
    positions[0] = 1;
    const Particles particles = on_x_axis(positions, std::vector(count + 1, 1.0));
    const auto coincident = static_cast<double>(count);
    const std::vector<glm::dvec4> soft = forces_on(tree(0.75), particles);
    EXPECT_NEAR(soft[0].x / coincident, -0.512, 1e-5) << count;
    EXPECT_NEAR(soft[count].x, 0.512, 1e-5) << count;
    EXPECT_NEAR(soft[count].w / ((coincident - 1) / 0.75 + 0.8), -1, 1e-5) << count;
    EXPECT_NEAR(forces_on(tree(0), particles)[count].x, 1, 1e-5) << count;
  }
  const Particles all_coincident = on_x_axis(std::vector(1000, 7.0), std::vector(1000, 1.0));
  EXPECT_LT(glm::distance(forces_on(tree(1), all_coincident)[0], glm::dvec4(0, 0, 0, -999)), 1e-2);
}

TEST(Tree, HandlesCoincidentParticlesAmongOthers) {
  for (const double box : {0.0, 9.0}) {
    Particles particles = plummer_ball(2000, 4);
    for (std::size_t i = 0; i < 1000; ++i) particles.position[i] = particles.position[1000 + i * i % 17];
    Scene scene = tree(0.02);
    scene.periodic = box;
    const glm::dvec2 differences = differences_from_direct(scene, particles);
    EXPECT_LT(differences.x, 2e-3) << box;
    EXPECT_LT(differences.y, 1e-3) << box;
  }
}

TEST(Tree, HandlesCellsOfOnlyMasslessParticles) {
  Particles particles = plummer_ball(6000);
  for (std::size_t i = 0; i < particles.size(); ++i) particles.mass[i] *= particles.position[i].x > 0 ? 2 : 0;
  expect_default_accuracy(tree(0), particles);

  std::ranges::fill(particles.mass, 0);
  EXPECT_TRUE(forces_on(tree(0), particles) == std::vector(particles.size(), glm::dvec4(0)));
  particles.mass[1] = 1;
  EXPECT_LT(errors_of(tree(0), particles).p99, 7e-3);
}

TEST(Tree, HandlesParticlesOnALine) {
  for (const Vec3& direction : {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(1, 2, -3)}) {
    Particles particles = plummer_ball(6000);
    for (Vec3& x : particles.position) x = std::round(x.x * 4096) / 4096 * direction;
    // The forces from either side nearly cancel on some particles, so the worst relative errors mean little.
    EXPECT_LT(errors_of(tree(0.01), particles).median, 2e-3);
    EXPECT_LT(differences_from_direct(tree(0.01), particles).x, 3e-3);
  }
}

TEST(Tree, HandlesFarOutliers) {
  for (const double distance : {1e3, 1e9, 1e17}) {
    SCOPED_TRACE(distance);
    Particles particles = plummer_ball(20'000);
    particles.add(1e-3, {-distance, 0, distance}, Vec3(0));
    particles.add(1e-3, {distance, 0, 0}, Vec3(0));
    const Errors errors = errors_of(tree(0), particles);
    EXPECT_LT(errors.median, 1e-3);
    EXPECT_LT(errors.potential, 2e-4);
    const Vec3 exact(exact_force(tree(0), particles, 20'001));
    EXPECT_LT(glm::distance(Vec3(forces_on(tree(0), particles).back()), exact), 1e-3 * glm::length(exact));
  }
}

TEST(Tree, HandlesClumpsWithinClumps) {
  Particles particles;
  for (const double scale : {1e-7, 1e-4, 1.0, 1e4, 1e8}) {
    Particles clump = plummer_ball(1000, 30, particles.size());
    for (Vec3& x : clump.position) x *= scale;
    append(particles, clump, Vec3(0));
  }
  EXPECT_LT(differences_from_direct(tree(0), particles).x, 1e-3);
  expect_default_accuracy(tree(0), particles);
}

TEST(Tree, ConservesTheEnergyOfACollapsingSphere) {
  const auto energy = [](Simulation& simulation) {
    const Particles now = simulation.snapshot().particles;
    const std::vector<glm::dvec4> forces = simulation.forces();
    double sum = totals_of(now).kinetic_energy;
    for (std::size_t i = 0; i < now.size(); ++i) sum += 0.5 * now.mass[i] * forces[i].w;
    return sum;
  };
  Scene scene = tree(0.1);
  scene.dt = 0.02;
  Simulation simulation = simulate(scene, plummer_ball(2000));
  const double start = energy(simulation);
  for (int step = 0; step < 150; ++step) simulation.step();
  EXPECT_NEAR(energy(simulation) / start, 1, 1e-3);
}

TEST(Tree, LeavesANetForceWellBelowItsErrors) {
  const Particles particles = plummer_ball(40'000);
  const std::vector<glm::dvec4> forces = forces_on(tree(0.01), particles);
  glm::dvec4 sum(0);
  for (std::size_t i = 0; i < forces.size(); ++i)
    sum += particles.mass[i] * glm::dvec4(Vec3(forces[i]), glm::length(Vec3(forces[i])));
  EXPECT_LT(glm::length(Vec3(sum)), 3e-4 * sum.w);
}

class TreeSolver : public testing::Test {
 protected:
  static constexpr std::size_t kCount = 20'000;

  static std::vector<Record> bodies(std::uint64_t seed) {
    std::vector<Record> records;
    for (const Vec3& x : plummer_ball(kCount, 8, seed).position) records.emplace_back(x / 16.2, 1.0 / kCount);
    return records;
  }
  static std::vector<Record> solve(cpu::Solver& solver, const std::vector<Record>& records,
                                   Progress& progress = Progress::unwatched()) {
    std::vector<Record> forces(records.size());
    solver.solve(records, forces, progress);
    return forces;
  }
};

TEST_F(TreeSolver, DoesNotDependOnEarlierPositions) {
  for (const bool periodic : {false, true}) {
    const ForceSetup setup{.count = kCount, .periodic = periodic};
    const std::unique_ptr<cpu::Solver> used = cpu::make_tree(setup);
    solve(*used, bodies(1));
    EXPECT_TRUE(solve(*used, bodies(2)) == solve(*cpu::make_tree(setup), bodies(2)));
  }
}

TEST_F(TreeSolver, ReportsProgressAndStopsMidwayWhenCancelled) {
  const std::unique_ptr<cpu::Solver> solver = cpu::make_tree({.count = kCount, .theta = 0});
  Progress progress;
  std::jthread canceller([&] {
    while (progress.fraction() == 0) std::this_thread::yield();
    progress.cancel();
  });
  EXPECT_THROW(solve(*solver, bodies(1), progress), Cancelled);
  EXPECT_LT(progress.fraction(), 1);
}

TEST_F(TreeSolver, GivesNanForNonFinitePositions) {
  const std::unique_ptr<cpu::Solver> solver = cpu::make_tree({.count = kCount});
  for (const float bad : {NAN, INFINITY, -1e30F}) {
    std::vector<Record> records = bodies(1);
    records[12'345].y = bad;
    EXPECT_TRUE(std::isnan(solve(*solver, records)[0].x)) << bad;
  }
  EXPECT_TRUE(std::isfinite(solve(*solver, bodies(1))[0].x));
}

TEST(Tree, EqualsTheDirectSumForInterleavedSoftenings) {
  struct Case {
    double least, ratio;  // of 40 lengths
    int dimensions;
    double period = 0;
  };
  // They are smaller than the spacing, span it widely, and are alike but larger than the system.
  for (const Case& lengths : {Case{1e-3, 1.1, 3}, Case{1e-6, 1.45, 3}, Case{2, 1.02, 3}, Case{1e-3, 1.15, 2},
                              Case{1e-3, 1.05, 3, 1}}) {
    Particles particles = lengths.period > 0 ? wrapped_clump(1500, 3) : sample(lengths.dimensions, 8000);
    for (std::size_t i = 0; i < 150; ++i) particles.position[i] = particles.position[i % 2];
    Scene scene = tree(0, lengths.dimensions);
    scene.periodic = lengths.period;
    const Frame frame(scene, particles);
    std::vector<Record> bodies;
    for (std::size_t i = 0; i < particles.size(); ++i)
      bodies.push_back(frame.position_record(particles.position[i], particles.mass[i]));
    ForceSetup setup = make_force_setup(scene, frame, bodies);
    set_softenings(setup, bodies,
                   [&](std::size_t i) { return lengths.least * std::pow(lengths.ratio, i * 7 % 40); });
    std::vector<Record> exact(bodies.size()), found(bodies.size());
    cpu::make_direct(setup)->solve(bodies, exact, Progress::unwatched());
    for (const auto& [theta, bound] : {std::pair(0.7, 4e-3), std::pair(0.25, 2e-4)}) {
      setup.theta = theta;
      cpu::make_tree(setup)->solve(bodies, found, Progress::unwatched());
      glm::dvec2 squares(0);
      for (std::size_t i = 0; i < bodies.size(); ++i) {
        squares +=
            glm::dvec2(square(glm::distance(Vec3(found[i]), Vec3(exact[i])) / glm::length(Vec3(exact[i]))),
                       square((found[i].w - exact[i].w) / (std::abs(exact[i].w) + lengths.period)));
      }
      const glm::dvec2 errors = glm::sqrt(squares / static_cast<double>(bodies.size()));
      EXPECT_LT(errors.x, bound) << lengths.least << " " << lengths.ratio;
      EXPECT_LT(errors.y, bound / 4) << lengths.least << " " << lengths.ratio;
    }
  }
}

}  // namespace
}  // namespace sombrero::test
