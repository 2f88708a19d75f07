// Blur with several softenings, which share one pyramid.

#include <omp.h>

#include "gravity/blur/heavy_bodies.h"
#include "gravity/blur/pyramid.h"
#include "gravity/blur/softness.h"
#include "gravity/force_sum.h"
#include "gravity/reference.h"
#include "gravity/softenings.h"
#include "gravity/solver_factories.h"
#include "numerics/quantile.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// Bodies whose softenings take `lengths` values in turn, in equal ratios from `smallest` to `largest`.
struct SoftenedBodies {
  SoftenedBodies(const Particles& particles, int dimensions, int lengths, double smallest, double largest,
                 bool periodic = false) {
    setup.total_mass = 0;
    for (std::size_t i = 0; i < particles.size(); ++i) {
      bodies.emplace_back(
          particles.position[i] - (periodic ? Vec3(0.5, 0.5, dimensions == 3 ? 0.5 : 0) : Vec3(0)),
          particles.mass[i]);
      setup.total_mass += particles.mass[i];
      setup.max_coordinate = std::max(setup.max_coordinate, glm::length(Vec3(bodies.back())));
    }
    setup.count = bodies.size();
    setup.dimensions = dimensions;
    setup.periodic = periodic;
    setup.has_base_level = false;
    find_heavy_bodies(bodies, setup);
    set_softenings(setup, bodies, [&](std::size_t i) {
      return smallest * std::pow(largest / smallest, static_cast<double>(i % lengths) / (lengths - 1));
    });
  }

  [[nodiscard]] std::vector<Record> forces(Device device = Device::cpu) const {
    if (device == Device::gpu) {
      ForceSum gravity(Method::blur, device, setup);
      const Array positions = gravity.arrays().upload({bodies.begin(), bodies.end()});
      const std::span<const Record> found =
          gravity.arrays().read(gravity.evaluate({positions}, Progress::unwatched()));
      return {found.begin(), found.end()};
    }
    std::vector<Record> found(bodies.size(), Record(NAN));
    cpu::make_blur(setup)->solve(bodies, found, Progress::unwatched());
    return found;
  }

  void expect_accurate(Device device, double median, double p99) const {
    std::vector<std::size_t> targets;
    for (std::size_t i = 0; i < bodies.size(); i += bodies.size() / 300 | 1) targets.push_back(i);
    const std::vector<Vec3> exact = reference_accelerations(setup, bodies, targets, Progress::unwatched());
    const std::vector<Record> found = forces(device);
    std::vector<double> errors;
    for (std::size_t t = 0; t < targets.size(); ++t)
      errors.push_back(glm::distance(Vec3(found[targets[t]]), exact[t]) / glm::length(exact[t]));
    EXPECT_LT(quantile(errors, 0.5), median);
    EXPECT_LT(quantile(errors, 0.99), p99);
    for (std::size_t t = 0; t < targets.size() && !setup.periodic && setup.law.power > 1; t += 7) {
      double potential = 0;
      for (std::size_t j = 0; j < bodies.size(); ++j) {
        const Vec3 offset = Vec3(bodies[j]) - Vec3(bodies[targets[t]]);
        const ForceLaw law = setup.law.between(softening_of(setup, j), softening_of(setup, targets[t]));
        if (j != targets[t]) potential += bodies[j].w * law.potential(glm::dot(offset, offset));
      }
      EXPECT_NEAR(found[targets[t]].w / potential, 1, 0.01) << targets[t];
    }
  }

  ForceSetup setup;
  std::vector<Record> bodies;
};

using BlurSofteningsByDevice = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(BlurSofteningsByDevice);

TEST_P(BlurSofteningsByDevice, AreAccurateForAnyNumberOfLengths) {
  const std::size_t count = GetParam() == Device::gpu ? 3000 : 20'000;  // a software renderer is slow
  for (const int lengths : {2, 6, 256}) {
    for (const double smallest : {1e-4, 0.03}) {
      SCOPED_TRACE(fmt::format("{} lengths from {}", lengths, smallest));
      SoftenedBodies(plummer_ball(count), 3, lengths, smallest, 1).expect_accurate(GetParam(), 0.005, 0.025);
      SoftenedBodies(flat_disc(count), 2, lengths, smallest, 1).expect_accurate(GetParam(), 0.005, 0.025);
    }
  }
}

TEST_P(BlurSofteningsByDevice, AreAccurateForOtherPowers) {
  for (const double power : {0.5, 1.0, 3.0}) {
    SCOPED_TRACE(power);
    SoftenedBodies sample(plummer_ball(8000), 3, 4, 0.02, 0.5);
    sample.setup.law.power = power;
    sample.expect_accurate(GetParam(), 0.005, 0.025);
  }
}

TEST_P(BlurSofteningsByDevice, AreAccurateInAPeriodicBox) {
  for (const int dimensions : {2, 3})
    SoftenedBodies(wrapped_clump(3000, dimensions), dimensions, 4, 0.002, 0.04, true)
        .expect_accurate(GetParam(), 0.01, 0.04);
}

TEST_P(BlurSofteningsByDevice, MayBeWiderThanTheWholeSystem) {
  SoftenedBodies(plummer_ball(4000, 3), 3, 4, 0.05, 300).expect_accurate(GetParam(), 0.005, 0.025);
}

TEST_P(BlurSofteningsByDevice, ApplyAmongCoincidentParticles) {
  Particles particles = plummer_ball(600);
  for (int i = 0; i < 600; ++i) particles.add(1e-3, {40, 0, 0}, Vec3(0));
  SoftenedBodies(particles, 3, 2, 0.01, 0.2).expect_accurate(GetParam(), 0.01, 0.04);
}

TEST_P(BlurSofteningsByDevice, ConserveMomentum) {
  Particles particles = plummer_ball(20'000);
  append(particles, plummer_ball(7000, 5, 2), {3.3, 1.7, 0.4});
  const SoftenedBodies sample(particles, 3, 20, 0.02, 0.6);
  const std::vector<Record> forces = sample.forces(GetParam());
  glm::dvec4 sum(0);
  for (std::size_t i = 0; i < forces.size(); ++i)
    sum += particles.mass[i] * glm::dvec4(Vec3(forces[i]), glm::length(Vec3(forces[i])));
  EXPECT_LT(glm::length(Vec3(sum)), 3e-4 * sum.w);
}

TEST(BlurSoftenings, DoNotDependOnTheThreadCount) {
  const SoftenedBodies sample(plummer_ball(20'000), 3, 20, 0.02, 0.6);
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const std::vector<Record> alone = sample.forces();
  omp_set_num_threads(3);
  EXPECT_TRUE(sample.forces() == alone);
  omp_set_num_threads(threads);
}

TEST(BlurSoftenings, GiveActiveParticlesTheirForces) {
  const SoftenedBodies sample(plummer_ball(12'000), 3, 3, 0.002, 0.3);
  std::vector<std::uint32_t> active;
  for (std::uint32_t i = 0; i < sample.bodies.size(); i += 5) active.push_back(i);
  std::vector<Record> forces(sample.bodies.size());
  cpu::make_blur(sample.setup)->solve_active(sample.bodies, active, forces, Progress::unwatched());
  const std::vector<Record> all = sample.forces();
  std::vector<double> differences;
  differences.reserve(active.size());
  for (const std::uint32_t i : active)
    differences.push_back(glm::distance(Vec3(forces[i]), Vec3(all[i])) / glm::length(Vec3(all[i])));
  EXPECT_LT(quantile(differences, 0.99), 0.02);
}

TEST(BlurSoftenings, NeedOneImageOnCoarseLevelsAndABoundedNumberOnFineOnes) {
  const ForceSetup setup =
      pyramid::with_smallest_softening(SoftenedBodies(plummer_ball(1000), 3, 256, 1e-4, 1).setup);
  const pyramid::Plan plan = pyramid::make_plan(setup, pyramid::root_side_for(setup, 30));
  EXPECT_EQ(plan.levels.front().image_count, 1);
  EXPECT_TRUE(std::ranges::is_sorted(plan.levels, {}, &pyramid::Level::image_count));
  EXPECT_LE(plan.levels.back().image_count, pyramid::kMaxImages);
}

TEST(BlurSoftenings, OfAHeavyBodyAddNoImageOrLevel) {
  Particles particles = plummer_ball(1000);
  particles.mass[0] = 1;
  SoftenedBodies sample(particles, 3, 2, 1, 1);
  set_softenings(sample.setup, sample.bodies, [](std::size_t i) { return i == 0 ? 0 : 0.1; });
  const ForceSetup setup = pyramid::with_smallest_softening(sample.setup);
  EXPECT_EQ(setup.law.softening, 0.1);
  EXPECT_THAT(pyramid::softness_by_class(setup), testing::IsEmpty());
}

}  // namespace
}  // namespace sombrero::test
