#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using OnACusp = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(OnACusp);

TEST_P(OnACusp, AGalaxyKeepsItsEnergyAndItsBlackHole) {
  Scene scene = preset("milky-way", 300);
  scene.method = Method::direct;
  scene.device = GetParam();
  scene.potentials = {{.kind = PotentialKind::mw2014}};
  Simulation simulation = start_simulation(scene);
  const double start = measure_energies(simulation).conserved();
  simulation.run_until(10);
  EXPECT_NEAR(measure_energies(simulation).conserved() / start, 1, 1e-4);
  const Particles end = simulation.snapshot().particles;
  const auto hole = std::ranges::find(end.component, Component::black_hole) - end.component.begin();
  EXPECT_LT(glm::length(end.velocity[hole]), 30);
}

TEST_P(OnACusp, AnUnsoftenedTracerRestsOnAnyCentre) {
  Scene scene = scene_with(Method::direct, GetParam(), 0);
  scene.potentials = {{.kind = PotentialKind::point, .mass = 1, .position = {0.1, 0.7, 0}},
                      {.kind = PotentialKind::point, .mass = 1, .position = {1.3, 0.7, 0}}};
  Particles tracers;
  for (const AnalyticPotential& host : scene.potentials) tracers.add(0, host.position, Vec3(0));
  for (const glm::dvec4& force : forces_on(scene, tracers))
    EXPECT_NEAR(glm::length(Vec3(force)), 1 / 1.44, 1e-5);
}

TEST(OnACuspByDefault, ABodyStaysThoughAnotherPullsOnIt) {
  for (const std::string_view options : {"", "integrator = 'leapfrog'"}) {
    Simulation simulation = start_simulation(
        io::parse_scene(fmt::format("{}\npotential.kind = 'mw2014'\n[[body]]\nmass = 4e6\n"
                                    "[[body]]\nmass = 1e6\nposition = [8, 0, 0]\nvelocity = [0, 220, 0]",
                                    options),
                        ""));
    simulation.run_until(3);
    EXPECT_LT(glm::length(simulation.snapshot().particles.velocity[0]), 0.01) << options;
  }
}

TEST(OnACuspByDefault, ABodyFallsThroughAndComesBack) {
  for (const std::string_view host : {"kind = 'mw2014'", "kind = 'hernquist', mass = 1e11"}) {
    for (const double mass : {0, 1}) {
      Simulation simulation = start_simulation(io::parse_scene(
          fmt::format("potential = {{{}}}\n[[body]]\nmass = {}\nposition = [4, 0, 0]", host, mass), ""));
      const double start = simulation.forces()[0].w;
      simulation.run_until(100);
      const Vec3 velocity = simulation.snapshot().particles.velocity[0];
      EXPECT_NEAR((glm::dot(velocity, velocity) / 2 + simulation.forces()[0].w) / start, 1, 2e-3)
          << host << mass;
    }
  }
}

TEST_P(OnACusp, ATracerFallsThroughOnShortSteps) {
  Scene scene = scene_with(Method::direct, GetParam(), 0);
  scene.potentials = {{.kind = PotentialKind::hernquist, .mass = 1}};
  scene.stepping = Stepping::individual;
  scene.dt = 1;
  Simulation simulation = simulate(scene, on_x_axis({0.5}, {0}));
  simulation.run_until(2);
  const Particles end = simulation.snapshot().particles;
  EXPECT_LT(end.position[0].x, 0);
  EXPECT_NEAR(glm::dot(end.velocity[0], end.velocity[0]) / 2 + simulation.forces()[0].w, -1 / 1.5, 1e-3);
}

/// Hernquist's sphere of unit mass and radius.
struct SuppliedCusp final : ExternalField {
  [[nodiscard]] std::vector<Vec3> accelerations(std::span<const Vec3> positions,
                                                double /*time*/) const override {
    std::vector<Vec3> values;
    for (const Vec3& x : positions) values.push_back(-glm::normalize(x) / square(1 + glm::length(x)));
    return values;
  }
  [[nodiscard]] std::vector<double> potentials(std::span<const Vec3> positions,
                                               double /*time*/) const override {
    std::vector<double> values;
    for (const Vec3& x : positions) values.push_back(-1 / (1 + glm::length(x)));
    return values;
  }
  [[nodiscard]] std::string name() const override { return "cusp"; }
};

TEST(OnACuspByDefault, AProgramsFieldActsAsTheBuiltInOne) {
  for (const double softening : {0.0, 0.3}) {
    Scene built_in = scene_with(Method::direct, Device::cpu, softening), supplied = built_in;
    built_in.potentials = {{.kind = PotentialKind::hernquist, .mass = 1}};
    supplied.external = std::make_shared<SuppliedCusp>();
    const Particles bodies = on_x_axis({0, 1e-4, 0.2, 1, -2, 3}, std::vector(6, 1e-15));
    const std::vector<glm::dvec4> wanted = forces_on(built_in, bodies), found = forces_on(supplied, bodies);
    for (std::size_t i = 0; i < bodies.size(); ++i) EXPECT_LT(glm::distance(found[i], wanted[i]), 1e-5) << i;
  }
}

// galpy gives -131,564 (km/s)^2 at the Sun.
TEST_P(OnACusp, ThePotentialIncludesTheHosts) {
  Scene scene = scene_with(Method::direct, GetParam(), 0.1);
  scene.units = UnitSystem::galactic;
  scene.potentials = {{.kind = PotentialKind::mw2014}};
  Simulation simulation = simulate(scene, on_x_axis({8}, {1}));
  EXPECT_NEAR(simulation.forces()[0].w, -131'564, 1);
  EXPECT_NEAR(simulation.forces_at(std::vector{Vec3(0, 8, 0)})[0].w, -131'564, 1);
  EXPECT_NEAR(simulation.forces_with_own_potential()[0].w, 0, 1e-3);
}

}  // namespace
}  // namespace sombrero::test
