// With no softening, step or integrator given, the bodies of a collisional system follow their exact orbits.

#include "sombrero/engine/loading.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

const Scene kAllAutomatic{.units = UnitSystem::n_body, .method = Method::direct};

/// Two bodies at pericentre, with a total mass of 1 and a semi-major axis of 1, so a period of 2 pi.
Particles kepler_pair(double light_mass, double eccentricity) {
  const Vec3 apart(1 - eccentricity, 0, 0), speed(0, std::sqrt((1 + eccentricity) / (1 - eccentricity)), 0);
  Particles pair;
  pair.add(1 - light_mass, -light_mass * apart, -light_mass * speed);
  pair.add(light_mass, (1 - light_mass) * apart, (1 - light_mass) * speed);
  return pair;
}

Particles run_to(double end, const Scene& scene, const Particles& particles) {
  Simulation simulation(scene, {particles});
  simulation.run_until(end);
  return simulation.snapshot().particles;
}

TEST(CollisionalSystem, AnEccentricOrbitClosesWhateverElseIsChosen) {
  const Particles start = kepler_pair(1e-3, 0.9);
  std::vector<std::pair<Scene, double>> cases(4, {kAllAutomatic, 1e-6});
  cases[1].first.dt = 1;
  cases[2] = {kAllAutomatic, 5e-3};
  cases[2].first.method = Method::tree;
  cases[3] = {kAllAutomatic, 5e-3};
  cases[3].first.integrator = Integrator::leapfrog;
  for (const auto& [scene, allowed] : cases) {
    // Half a period more ends at the apocentre.
    const Particles end = run_to(5 * kPi, scene, start);
    EXPECT_LT(glm::distance(end.position[1] - end.position[0], Vec3(-1.9, 0, 0)), allowed)
        << name_of(scene.method);
  }
}

TEST(CollisionalSystem, AFlyByIsDeflectedByRutherfordsAngle) {
  // The impact parameter G M / v^2 deflects the orbit by 90 degrees.
  Particles particles;
  particles.add(1, Vec3(0), Vec3(0));
  particles.add(1e-9, {-1e4, 1, 0}, {std::sqrt(1 + 2e-4), 0, 0});
  const Vec3 velocity = run_to(2e4, kAllAutomatic, particles).velocity[1];
  EXPECT_NEAR(std::atan2(-velocity.y, velocity.x) * 180 / kPi, 90, 0.05);
}

TEST(CollisionalSystem, IsDetectedByCountMassAndBinaries) {
  const auto counts_as_collisional = [](Scene scene, const Particles& particles) {
    scene.method = Method::direct;
    Source source{"stars", scene, std::make_shared<Snapshot>(Snapshot{particles})};
    source.scene.particles = std::ssize(particles);
    start_of(source);
    EXPECT_EQ(source.scene.softening == 0, source.scene.integrator == Integrator::hermite);
    return source.scene.softening == 0;
  };
  const auto of_mass = [](double mass) {
    Particles particles = plummer_ball(500);
    std::ranges::fill(particles.mass, mass);
    return particles;
  };
  EXPECT_TRUE(counts_as_collisional(Scene(), of_mass(0.5)));
  EXPECT_FALSE(counts_as_collisional(Scene(), of_mass(1e6)));
  EXPECT_FALSE(counts_as_collisional({.units = UnitSystem::gadget}, of_mass(0.5)));
  EXPECT_TRUE(counts_as_collisional({.collisional = true}, of_mass(1e6)));
  EXPECT_FALSE(counts_as_collisional({.collisional = false}, of_mass(0.5)));
  Particles moving = plummer_ball(500);
  EXPECT_FALSE(counts_as_collisional(kAllAutomatic, moving));
  moving.velocity = plummer_ball(500, 1, 2).position;
  EXPECT_TRUE(counts_as_collisional(kAllAutomatic, moving));

  EXPECT_FALSE(counts_as_collisional(kAllAutomatic, on_x_axis({0, 1, 1}, {1, 1, 1})));

  Particles dark = plummer_ball(500);
  std::ranges::fill(dark.component, Component::halo);
  EXPECT_FALSE(counts_as_collisional(kAllAutomatic, dark));
  for (std::size_t i = 0; i < 50; i += 2) {
    dark.position[i + 1] = dark.position[i] + Vec3(1e-5, 0, 0);
    dark.velocity[i + 1].y = std::sqrt((dark.mass[i] + dark.mass[i + 1]) / 1e-5);
  }
  EXPECT_TRUE(counts_as_collisional(kAllAutomatic, dark));
}

TEST(Tracers, FollowTheirOrbitsWhateverTheSofteningAndTheCount) {
  Scene scene = kAllAutomatic;
  scene.potentials = {{.kind = PotentialKind::point, .mass = 1}};
  Particles alone;
  alone.add(0, {0.5, 0, 0}, {0, std::sqrt(3.0), 0}, Component::tracer);
  Particles many = alone;
  for (int i = 0; i < 300; ++i) many.add(0, {0, 20 + i, 0}, {1 / std::sqrt(20 + i), 0, 0}, Component::tracer);
  for (const std::optional<double> softening : {std::optional<double>(), std::optional(0.05)}) {
    scene.softening = softening;
    for (const Particles& particles : {alone, many})
      EXPECT_LT(glm::distance(run_to(5 * kPi, scene, particles).position[0], Vec3(-1.5, 0, 0)), 2e-3);
  }
}

TEST(DistantGroup, HasTheForcesAndTheMotionThatItWouldHaveAlone) {
  for (const auto& [method, count] :
       {std::pair(Method::direct, 200), std::pair(Method::tree, 1200), std::pair(Method::blur, 1200)}) {
    const Particles group = plummer_ball(count, 5, 2);
    Particles both = plummer_ball(1500);
    append(both, group, {1e6, 2e5, 0});
    const Scene scene{
        .units = UnitSystem::n_body, .method = method, .device = Device::cpu, .dt = 0.02, .softening = 0.05};
    const std::vector<glm::dvec4> forces = forces_on(scene, both);
    const Particles end = run_to(0.1, scene, both), alone = run_to(0.1, scene, group);
    double force_error = 0, speed_error = 0;
    for (std::size_t i = 0; i < group.size(); i += 10) {
      const glm::dvec4 exact = exact_force(scene, group, i);
      force_error += glm::distance(forces[1500 + i], exact) / glm::length(exact);
      speed_error +=
          glm::distance(end.velocity[1500 + i], alone.velocity[i]) / glm::length(alone.velocity[i]);
    }
    const double allowed = (method == Method::direct ? 1e-4 : 5e-3) * count / 10;
    EXPECT_LT(force_error, allowed) << name_of(method);
    EXPECT_LT(speed_error, allowed) << name_of(method);
  }
}

}  // namespace
}  // namespace sombrero::test
