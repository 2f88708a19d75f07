#include "numerics/quadrature.h"
#include "physics/hosts/hosts.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

const std::vector<AnalyticPotential>& one_of_each() {
  static const std::vector<AnalyticPotential> kAll = {
      {.kind = PotentialKind::point, .mass = 2, .position = {0.1, 0, 0.2}},
      {.kind = PotentialKind::plummer, .mass = 2, .radius = 0.5, .axis_ratio = 0.9},
      {.kind = PotentialKind::hernquist, .mass = 2, .radius = 0.5},
      {.kind = PotentialKind::nfw, .mass = 2, .radius = 3, .axis_ratio = 0.8},
      {.kind = PotentialKind::logarithmic, .speed = 1.5, .radius = 0.5, .axis_ratio = 0.8},
      {.kind = PotentialKind::miyamoto_nagai, .mass = 2, .radius = 1.5, .height = 0.2},
      {.kind = PotentialKind::power_law, .mass = 2, .radius = 0.9, .slope = 1.5},
      {.kind = PotentialKind::bar, .mass = 2, .radius = 0.4, .length = 2, .pattern_speed = 0.7, .angle = 25}};
  return kAll;
}

/// A disc and a bar that are nearly singular.
std::vector<AnalyticPotential> slender_ones() {
  return {{.kind = PotentialKind::miyamoto_nagai, .mass = 2, .radius = 0, .height = 1e-3},
          {.kind = PotentialKind::bar, .mass = 2, .radius = 0, .height = 1e-3, .length = 2, .angle = 25}};
}

glm::dvec4 field_of_one(const AnalyticPotential& shape, const Vec3& x, double time = 0,
                        double softening = 0) {
  return Hosts({.units = UnitSystem::n_body, .potentials = {shape}}, {}).at(x, time, softening);
}

TEST(AnalyticPotentials, HaveTheTextbooksValues) {
  const Vec3 x(0, 2, 0);
  const std::array<double, 6> depths = {2 / std::sqrt(4.05), 2 / std::sqrt(4.25),     2 / 2.5,
                                        std::log(5.0 / 3),   -1.125 * std::log(17.0), 2 / std::hypot(2, 1.7)};
  for (std::size_t k = 0; k < depths.size(); ++k)
    EXPECT_NEAR(field_of_one(one_of_each()[k], x).w, -depths[k], 1e-13) << k;
  // With no slope it is a Gaussian, whose potential is erf(r / a) / r.
  EXPECT_NEAR(field_of_one({.kind = PotentialKind::power_law, .mass = 1, .radius = 3, .slope = 0}, x).w,
              -std::erf(2.0 / 3) / 2, 1e-13);
  EXPECT_NEAR(field_of_one(one_of_each()[7], {0, 0, 1e5}).w, -2e-5, 1e-9);
}

TEST(AnalyticPotentials, PullDownTheirGradients) {
  for (const AnalyticPotential& shape : one_of_each()) {
    for (const Vec3& x : {Vec3(0.01, -0.02, 0.01), Vec3(1, 0.6, -0.4), Vec3(-20, 5, 9)}) {
      const Vec3 pull(field_of_one(shape, x, 3));
      for (int axis = 0; axis < 3; ++axis) {
        Vec3 step(0);
        step[axis] = 1e-5 * glm::length(x);
        const double slope =
            (field_of_one(shape, x + step, 3).w - field_of_one(shape, x - step, 3).w) / (2 * step[axis]);
        EXPECT_NEAR(pull[axis], -slope, 1e-6 * glm::length(pull)) << static_cast<int>(shape.kind);
      }
    }
  }
}

TEST(AnalyticPotentials, ASoftenedCuspIsConservativeAndExactOutside) {
  constexpr double kSoftening = 0.4;
  std::vector<AnalyticPotential> shapes = slender_ones();
  shapes.insert(shapes.end(), one_of_each().begin(), one_of_each().end());
  for (const AnalyticPotential& shape : shapes) {
    SCOPED_TRACE(static_cast<int>(shape.kind));
    const auto softened = [&](const Vec3& x) {
      return field_of_one(shape, shape.position + x, 0, kSoftening);
    };
    EXPECT_EQ(Vec3(softened(Vec3(0))), Vec3(0));
    const Vec3 end(0.05, -0.1, 0.45);
    EXPECT_EQ(softened(end), field_of_one(shape, shape.position + end));
    const double climb =
        integral(0, 1, 2000, [&](double part) { return -glm::dot(Vec3(softened(part * end)), end); });
    EXPECT_NEAR(climb / (softened(end).w - softened(Vec3(0)).w), 1, 1e-4);
  }
}

// Bovy (2015), as galpy evaluates it.
TEST(AnalyticPotentials, TheMilkyWayHasItsPublishedSpeedsInEitherUnits) {
  for (const UnitSystem units : {UnitSystem::galactic, UnitSystem::gadget}) {
    const Hosts galaxy({.units = units, .potentials = {{.kind = PotentialKind::mw2014}}}, {});
    for (const auto& [radius, speed] :
         {std::pair(2.0, 187.0), {4, 222.7}, {8, 220}, {16, 202.8}, {50, 176.1}})
      EXPECT_NEAR(std::sqrt(-radius * galaxy.at({radius, 0, 0}, 0).x), speed, 0.06);
  }
}

TEST(AnalyticPotentials, BadOnesAreRefusedByName) {
  for (const auto& [text, cause] :
       {std::pair("potential = {kind = 'nfw'}", "potential.1.mass must be above 0"),
        {"potential = {kind = 'point', mass = 1, speed = 2}", "potential.1.speed means nothing"},
        {"potential = {kind = 'plummer', mass = 1, radius = 0}", "potential.1.radius"},
        {"periodic = 9\npotential.kind = 'mw2014'", "periodic"},
        {"units = 'n-body'\npotential.kind = 'mw2014'", "set units"},
        {"friction = true\ndimensions = 2", "friction needs"}}) {
    const std::string scene = std::string(text) + "\n[[body]]";
    EXPECT_THAT([&] { start_simulation(io::parse_scene(scene, "")); }, throws_input_error(cause));
  }
}

using InAHost = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(InAHost);

TEST_P(InAHost, EveryKindActsAsInFloat64AndAllAddUp) {
  Scene scene = scene_with(Method::direct, GetParam(), 0.7);  // which holds some of the probes
  Particles probes = plummer_ball(50, 20);
  std::ranges::fill(probes.mass, 1e-12);
  std::vector<std::vector<AnalyticPotential>> sets = {one_of_each()};
  for (const AnalyticPotential& shape : one_of_each()) sets.push_back({shape});
  for (const AnalyticPotential& shape : slender_ones()) sets.push_back({shape});
  for (const std::vector<AnalyticPotential>& set : sets) {
    scene.potentials = set;
    Simulation simulation(scene, Snapshot{probes, {}, 3});
    const std::vector<glm::dvec4> forces = simulation.forces();
    double energy = 0;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      glm::dvec4 sum(0);
      for (const AnalyticPotential& shape : set) sum += field_of_one(shape, probes.position[i], 3, 0.7);
      EXPECT_LT(glm::distance(Vec3(forces[i]), Vec3(sum)), 1e-4 * glm::length(Vec3(sum)))
          << static_cast<int>(set[0].kind);
      energy += 1e-12 * sum.w;
    }
    EXPECT_NEAR(measure_energies(simulation).potential / energy, 1, 1e-4) << static_cast<int>(set[0].kind);
  }
}

TEST_P(InAHost, ATurningBarKeepsJacobisIntegral) {
  Scene scene = scene_with(Method::direct, GetParam(), 0.1);
  scene.dt = 0.01;
  scene.potentials = {one_of_each()[7]};
  Particles star;
  star.add(1, {1.5, 0, 0.1}, {0, 0.8, 0});
  Simulation simulation = simulate(scene, star);
  const Diagnostics start = diagnose(simulation);
  simulation.run_until(3);
  const Diagnostics end = diagnose(simulation);
  EXPECT_GT(std::abs(end.energy() - start.energy()), 0.02);
  EXPECT_NEAR(end.energy() - start.energy(), 0.7 * (end.angular_momentum.z - start.angular_momentum.z), 1e-4);
}

// In an isothermal sphere r^2 falls by 2 * 0.428 ln(Lambda) G M t / v (Binney and Tremaine 2008).
TEST_P(InAHost, ASatelliteSinksAtChandrasekharsRate) {
  Scene scene = scene_with(Method::direct, GetParam(), 0.001);
  scene.dt = 0.04;
  scene.friction = true;
  scene.coulomb_logarithm = 3;
  scene.potentials = {{.kind = PotentialKind::logarithmic, .speed = 1, .radius = 1e-4}};
  Particles satellite;
  satellite.add(0.005, {1, 0, 0}, {0, 1, 0}, Component::black_hole);
  Simulation simulation = simulate(scene, satellite);
  simulation.run_until(25);
  EXPECT_NEAR(1 - square(diagnose(simulation).angular_momentum.z / 0.005), 2 * 0.428 * 3 * 0.005 * 25, 0.005);
}

TEST(Friction, MergesRigidHalosAndKeepsTheirMomentum) {
  Scene scene = io::parse_scene(
      "method = 'direct'\ndevice = 'cpu'\ndt = 4\nsoftening = 1\norbit = {pericentre = 40, eccentricity = 0, "
      "model = 'extended'}\n"
      "[[galaxy]]\nblack_hole.mass = 1\nhalo = {mode = 'rigid', mass = 1e12}\n"
      "[[galaxy]]\nblack_hole.mass = 1\nhalo = {mode = 'rigid', mass = 1e11, radius = 5}",
      "");
  for (const bool friction : {false, true}) {
    scene.friction = friction;
    Simulation simulation = start_simulation(scene);
    simulation.run_until(4000);
    const std::vector<RigidHalo> halos = simulation.snapshot().halos;
    EXPECT_NEAR(glm::distance(halos[0].position, halos[1].position), friction ? 0 : 40, friction ? 3 : 0.2);
    EXPECT_LT(glm::length(diagnose(simulation).momentum), 1e-4 * 1e11 * 200);
  }
}

TEST_P(InAHost, Palomar5FollowsGalpysOrbit) {
  Scene scene = preset("palomar-5", 1);
  scene.device = GetParam();
  Snapshot start;
  start.particles.add(1, {12.53, 3.88, 9.13}, {-25.4, -101.9, 160.1});
  Simulation simulation(scene, start);
  simulation.run_until(3000);
  EXPECT_LT(glm::distance(simulation.snapshot().particles.position[0], {7.291, 0.261, 15.745}), 0.05);
}

}  // namespace
}  // namespace sombrero::test
